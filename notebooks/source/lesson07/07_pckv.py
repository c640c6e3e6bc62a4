# %% [markdown] tags=["slide"]
# # 7. PCKV: keys and values in one report
#
# How common is each of ten diagnoses, and at what age does it begin? Nobody should have to reveal
# their illnesses or their ages. Can one noisy message from each person answer both questions?

# %% [markdown]
# **Time:** 75 minutes, without *Going further*

# %% [markdown] tags=["slide"]
# **You will be able to:**
#
# - follow one user through PCKV's Algorithms 1 to 3;
# - estimate frequencies and mean ages on real data, and see what the padding length does to them;
# - derive the frequency's variance from the code, and find the term that is often left out;
# - apply Algorithm 4, which keeps the estimates in range.

# %% tags=["setup"]
import numpy as np
import pandas as pd
import sympy as sp
from IPython.display import display

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson07 as figures
from pckv_lib.theory import rules
from pckv_lib.theory.symbols import a, b, delta, ell, f, m, n, p, v

data = pk.datasets.diagnoses()
rng = np.random.default_rng(7)

# %% [markdown] tags=["slide"]
# ## The setting
#
# Each of $n$ users holds a set $S$ of pairs $\langle k, v\rangle$. The **key** $k$ is one of $d$
# possibilities, and occurs in $S$ at most once. The **value** $v$ lies in $[-1, 1]$. The set may be
# empty. An untrusted collector wants each key's **frequency** $f$, the share of users who hold it,
# and its **mean** $m$, the average value among those holders.

# %% [markdown]
# Our users took part in a study of fatty liver disease. A key is a diagnosis, and its value is the
# age when it was first made, with 18 to 100 years mapped onto $[-1, 1]$. The medical names do
# not matter. Here is the truth, which a real collector never sees:

# %%
data

# %% [markdown]
# The designs of [lesson 6](06_key_value_data.ipynb) had three weaknesses. They could need several
# rounds. They asked each user about a random key, which the user probably did not hold. And they
# added the key and value budgets, which overstates the cost. PCKV (Gu and colleagues, 2020) is
# short for *private correlated key-value* collection. It takes one round, and samples from the
# user's *own* set. Lesson 8 removes the third weakness.
#
# We number algorithms and theorems as the paper does. Its Theorem 4, on the errors, comes first
# here, because it needs only the mechanism and the estimates. Theorems 2 and 3 give the cost in
# privacy. Lesson 8 proves them, and then uses Theorem 4 to choose the best budgets. We do not use
# the paper's Theorem 1.

# %% [markdown] tags=["slide"]
# ## Algorithm 1: pad, then sample
#
# Each user will report on just one pair, and spend the whole budget on it. But a pair drawn from a
# set of two stands for two pairs, and one from a set of eight stands for eight. The collector does
# not know the sizes, so how should it scale its counts? PCKV makes the sets look equally long.

# %% [markdown] tags=["fragment"]
# > **Definition (padding-and-sampling, Algorithm 1).** Fix a public **padding length** $\ell$. Add
# > $\ell$ dummy keys, making $d' = d + \ell$ keys. With probability $|S|/\max(|S|, \ell)$, take a
# > uniformly random pair of $S$. Otherwise take a uniformly random dummy key, with $v = 0$. Round
# > $v$ to the **sign** $+1$ with probability $(1 + v)/2$, and otherwise to $-1$.

# %% [markdown]
# This is the library's own code. The proofs below read their probabilities from it.

# %% tags=["library", "slide"]
from pckv_lib.mechanisms.sampling import to_sign, sample_pair  # noqa: F401  # isort: skip

# %% [markdown]
# Keys are numbered from 0. We will follow one user, who holds key 3 (diabetes) and key 5 (fatty
# liver disease).

# %%
our_user = data.pairs_of(4)
for key, value in our_user:
    print(f"{data.keys[key]}: age {data.to_units(value):.0f}, v = {value:.2f}")

# %% [markdown]
# Which key do they sample when $\ell = 3$? `pk.law` follows every path through the function, and
# gives the exact probabilities.

# %%
pk.law(sample_pair, our_user, data.d, 3).of(lambda pair: pair[0])

# %% [markdown]
# Each of the two pairs has probability $1/3$, and the dummies 10 to 12 share the rest. Anyone with
# at most $\ell$ pairs samples each with probability exactly $1/\ell$, so the collector can multiply
# by $\ell$. We return to longer sets below.

# %% [markdown] tags=["slide"]
# ## Algorithms 2 and 3: perturb key and sign together
#
# Nothing is private yet. PCKV now hides the sample, using three probabilities $a$, $b$ and $p$. The
# report shows the sampled key with probability $a$, and any given other key with probability $b$.
# (Here $b$ is not a Laplace scale.) The sampled key keeps its sign with probability $p$. Any other
# key that is shown is **false**, and gets a **fair** sign: $+1$ or $-1$ with equal probability. So
# false signs cancel on average, and no second round is needed.

# %% [markdown] tags=["slide"]
# > **Definition (PCKV-UE, Algorithm 2).** The report has an entry $+1$, $-1$ or $0$ for each of the
# > $d'$ keys, where $0$ means "not shown". Given the sample, the entries are independent. From a
# > key budget $\varepsilon_1$ it takes $a = 1/2$ and $b = 1/(e^{\varepsilon_1} + 1)$, as OUE does.
# > From a value budget $\varepsilon_2$ it takes $p = e^{\varepsilon_2}/(e^{\varepsilon_2} + 1)$.

# %% tags=["library", "fragment"]
from pckv_lib.mechanisms.pckv_ue import pckv_ue  # isort: skip

# %% [markdown] tags=["slide"]
# > **Definition (PCKV-GRR, Algorithm 3).** The report is a single key with a sign. It takes
# > $a = e^{\varepsilon_1}/(e^{\varepsilon_1} + d' - 1)$ and $b = (1 - a)/(d' - 1)$, as GRR does,
# > and the same $p$ as PCKV-UE.

# %% tags=["library", "fragment"]
from pckv_lib.mechanisms.pckv_grr import pckv_grr

# %% [markdown]
# For now, let the library choose the two budgets:

# %%
ue = pk.PCKVUE(epsilon=2, d=data.d, padding=3)
ue

# %% [markdown]
# The budgets add up to more than $\varepsilon = 2$. That is not a mistake, as lesson 8 proves.
# Here are three reports that our user might send:

# %%
for _ in range(3):
    print(*(f"{y:2}" for y in pckv_ue(our_user, ue.a, ue.b, ue.p, ue.d, ue.padding, rng)))

# %% [markdown]
# The explorer starts with our user. Bars show probabilities, and triangles show what happened this
# time. The last two panels start from the sample drawn in the second. Move *run*, and try to find
# the shaded row from the report alone: first at $\varepsilon = 0.1$, then at $\varepsilon = 6$.

# %% [markdown] tags=["slide"]
# **Predict.** A user with no diagnosis has nothing to tell. What do they send? Decide, then choose
# that user.

# %% tags=["fragment"]
figures.one_user()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# They sample a dummy key, and report like everybody else. If they sent nothing, the collector would
# know that they have no diagnosis.
#
# At $\varepsilon = 0.1$ all rows look alike. At $\varepsilon = 6$ false signs are rare, but PCKV-UE
# still hides the sampled key in half of its reports. Now choose eight diagnoses and move $\ell$.
# The sampling probabilities stay at $1/8$, and never reach $1/\ell$.
#
# </details>

# %% [markdown] tags=["slide"]
# ## The collector's estimates
#
# For one key, let $n_1$ and $n_2$ count the reports that show it with $+1$ and with $-1$. Take an
# example with $\ell = 2$, $a = 1/2$, $b = 1/4$ and $p = 3/4$. Of 1,000 users, 400 hold the key,
# with the value 0.6. On average:
#
# - 200 holders sample the key. We call them its **samplers**. Their signs add up to
#   $200 \times 0.6 = 120$.
# - 100 of these 200 show the key, and so do 200 of the other 800 users. So $n_1 + n_2 = 300$.
# - Half of the sampled signs are shown, and a quarter of those are flipped. This multiplies their
#   sum by $ap - a(1-p) = 1/4$. The false signs cancel. So $n_1 - n_2 = 30$.

# %% [markdown] tags=["slide"]
# The collector sees $n_1 = 165$ and $n_2 = 135$, and reverses these steps. With no samplers,
# $n_1 + n_2$ would be $nb = 250$. Each sampler adds $a - b = 1/4$, so the extra 50 means 200
# samplers.

# %% [markdown] tags=["fragment"]
# > **Definition (baseline estimator).** Estimate how many users sampled the key, and the sum of
# > their signs. The frequency is $\ell/n$ times their number. The mean is their sum over their
# > number.
#
# $$
# \hat f = \frac{\ell}{n} \cdot \frac{n_1 + n_2 - nb}{a - b}, \qquad
# \hat m = \frac{n_1 - n_2}{a(2p - 1)} \Big/ \frac{n_1 + n_2 - nb}{a - b}.
# $$


# %%
def baseline(n1, n2, n, a, b, p, padding):
    samplers = (n1 + n2 - n * b) / (a - b)
    sum_of_signs = (n1 - n2) / (a * (2 * p - 1))
    return padding * samplers / n, sum_of_signs / samplers


baseline(165, 135, n=1000, a=1 / 2, b=1 / 4, p=3 / 4, padding=2)

# %% [markdown]
# Now the real data. Nobody has more than ten diagnoses, so we take $\ell = 10$.

# %%
grr = pk.PCKVGRR(epsilon=2, d=data.d, padding=10)
reports = grr.perturb(data, rng)  # on the users' devices
counts = grr.aggregate(reports)  # at the collector
found = baseline(counts.plus, counts.minus, counts.n, grr.a, grr.b, grr.p, grr.padding)
pk.KVEstimate(*found).to_frame(data).round({"mean": 1, "estimated mean": 1}).round(3)

# %% [markdown]
# From one key and one sign each, the collector has learnt which diagnoses are common, and roughly
# when those begin. The estimated ages of rare diagnoses are much less reliable.
#
# ## A short padding
#
# The next explorer opens with $\ell = 10$. Its slider for $n$ draws larger populations from the
# study's people.

# %% [markdown] tags=["slide"]
# **Predict.** With $\ell = 2$ and a billion users, will the estimates equal the truth? Decide, then
# move $\ell$ and $n$.

# %% tags=["fragment"]
figures.estimates_against_truth(padding=10)

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# No. The estimates stop moving, but **every frequency is too low**. A larger $\varepsilon$ does not
# help. A holder with eight pairs samples the key one time in 8, but the collector multiplies by
# only 2. In general a holder counts as $\ell/\max(|S|, \ell)$ of a person. That is a bias, and more
# users do not remove it.
#
# The ages are a little low too. People with long sets are undercounted, and in this study they tend
# to be diagnosed later. Raise $\ell$ to 10, and the gaps close. (The library's `perturb` gives a
# `pk.TruncationWarning` when a set is longer than the padding.)
#
# </details>

# %% [markdown]
# ## A long padding
#
# Why not always choose a long padding? Then most users report on a dummy, and the collector
# multiplies the noise by $\ell$. The next explorer shows this noise, the bias, and the total error.

# %% [markdown] tags=["slide"]
# **Predict.** Should a collector with more users choose a longer or a shorter padding? Decide, then
# raise $n$ to a million.

# %% tags=["fragment"]
figures.bias_and_variance()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# A longer one. The bias curve never moves, because it depends only on the sets. More users or more
# budget lower the noise. Then it is worth removing more of the bias, and the best $\ell$ rises.
#
# </details>

# %% [markdown]
# PCKV-GRR's noise rises much more slowly than PCKV-UE's, and lesson 8 explains why. We drew these
# curves from the true sets. Lesson 11 chooses $\ell$ without seeing them.
#
# ## What one user shows, read from the code
#
# To derive the noise, we assume from here on that **no set is longer than $\ell$**. Fix one key,
# say key 0. Each report shows $+1$, $-1$ or $0$ for it. These two functions read the probabilities
# from the code, with symbols for $a$, $b$, $p$ and the value $v$. The list `setting` holds what we
# assume about those symbols.

# %%
setting = [b < a, a < 1, sp.Rational(1, 2) < p, p < 1, abs(v) <= 1]


def shown_by_ue(pairs, d, padding):
    law = pk.law(pckv_ue, pairs, a, b, p, d, padding, given=setting)
    return law.of(lambda report: report[0])


def shown_by_grr(pairs, d, padding):
    law = pk.law(pckv_grr, pairs, a, p, d, padding, given=setting)
    return law.of(lambda report: report[1] if report[0] == 0 else 0)


# %% [markdown] tags=["slide"]
# With $\ell = 1$, a holder always samples the key. A user with the empty set never does. Here is
# what each shows for that key, read from `pckv_ue`:

# %% tags=["fragment"]
sampler = shown_by_ue([(0, v)], d=1, padding=1)
other = shown_by_ue([], d=1, padding=1)
display(sampler, other)

# %% [markdown]
# As in our example, the sampler's sign is multiplied by $a(2p - 1)$ on average. That is why the
# baseline divides by it.

# %%
pk.Chain(sampler.get(1, 0) - sampler.get(-1, 0)).eq(a * (2 * p - 1) * v, "the expected sign")

# %% [markdown]
# With a longer padding, a holder follows the first table one time in $\ell$, and otherwise the
# second.

# %%
holder = {y: sampler.get(y, 0) / ell + (1 - 1 / ell) * other.get(y, 0) for y in (1, -1, 0)}

# %% [markdown]
# We typed that rule ourselves, because `pk.law` needs a number for $\ell$. So we compare it with
# the code of both mechanisms, for three sets over $d = 2$ keys. **The match is proved at these
# small sizes only.** For other $d$ and $\ell$, the theorem rests on the rule above. You can run
# this cell without studying it.

# %%
users = [([(1, 1)], other), ([(0, v)], holder), ([(1, 1), (0, v)], holder)]
for shown, padding in [(shown_by_ue, 2), (shown_by_grr, 2), (shown_by_grr, 3)]:
    sizes = {ell: padding, b: b if shown is shown_by_ue else (1 - a) / (2 + padding - 1)}
    for pairs, table in users:
        law = shown(pairs, 2, padding)
        for y in (1, -1, 0):
            pk.prove(sp.Eq(law.get(y, 0), table[y].subs(sizes), evaluate=False), given=setting)
    print(f"{shown.__name__}, ℓ = {padding}: the tables match the code")

# %% [markdown]
# ## Theorem 4: the error of the frequency
#
# The count $C = n_1 + n_2$ is a sum of independent coins, one for each user. In our example, a
# holder shows the key with probability $\frac12 \cdot \frac12 + \frac12 \cdot \frac14 = \frac38$,
# and anybody else with probability $\frac14$. Variances of independent coins add, so $C$ has
# variance $400 \cdot \frac38 \cdot \frac58 + 600 \cdot \frac14 \cdot \frac34 = 206.25$. The
# estimate $\hat f$ multiplies $C$ by $\ell/(n(a - b)) = 0.008$. So its standard deviation is
# $0.008\sqrt{206.25} \approx 0.11$.
#
# Now the same with symbols. There are $nf$ holders and $n(1 - f)$ others, and their coins come from
# the tables above. The helper `total` gives both groups to the checker, whose trusted rule is that
# means and variances add. A user who shows $y$ adds $|y|$ to $C$, so $C$ is `total(abs, "C")`. You
# need not study its code.

# %%
setting_f = [*setting, f > 0, f <= 1]


def total(term, name):
    """The sum over all users of term(y), where y is what a user shows for the key."""
    groups = []
    for size, table in [(n * f, holder), (n * (1 - f), other)]:
        terms = {term(y): 0 for y in table}
        for y, chance in table.items():
            terms[term(y)] += chance
        groups.append((size, terms))
    return rules.independent_sum(groups, given=setting_f, name=name)


C = total(abs, "C")

# %% [markdown] tags=["slide"]
# A holder shows the key with probability $r = a/\ell + (1 - 1/\ell)b$. The estimate $\hat f$ is
# linear in $C = n_1 + n_2$, so its expectation is `baseline` applied to $\operatorname{E}C$:

# %% tags=["fragment"]
r = a / ell + (1 - 1 / ell) * b
count = sp.Symbol("C", real=True)
f_hat, _ = baseline(count, 0, n, a, b, p, ell)  # only the sum n1 + n2 matters
(
    pk.Chain(f_hat.subs(count, C.mean), given=setting_f)
    .eq(ell * (f * r + (1 - f) * b - b) / (a - b), "holders and others", using=C)
    .eq(f, "r - b = (a - b)/ℓ")
)

# %% [markdown] tags=["slide"]
# So $\hat f$ is unbiased. Its variance is that of $C$, times the square of the factor in front of
# $C$.

# %% tags=["fragment"]
factor = f_hat.diff(count)
coins = n * (f * r * (1 - r) + (1 - f) * b * (1 - b))
noise = ell**2 * b * (1 - b) / (n * (a - b) ** 2)
from_holders = ell * f * (1 - a - b) / (n * (a - b))
sampling = (ell - 1) * f / n

variance = (
    pk.Chain(factor**2 * C.variance, given=setting_f)
    .eq(factor**2 * coins, "add the coins", using=C)
    .eq(noise + from_holders + sampling, "expand")
)
variance

# %% [markdown] tags=["slide"]
# > **Theorem (error of the frequency, Theorem 4).** If no set is longer than $\ell$, then the
# > baseline's $\hat f$ is unbiased, with this variance:
#
# $$
# \operatorname{Var}\hat f = \frac{\ell^2 b(1-b)}{n(a-b)^2} + \frac{\ell f(1-a-b)}{n(a-b)} +
# \frac{(\ell-1)f}{n}.
# $$
#
# The first term is there even for a key that nobody holds. At small $\varepsilon$ it is much larger
# than the others.

# %% [markdown]
# **Try it.** In `sample_pair`, change `max(len(pairs), padding)` to `max(len(pairs), 1)`, so that
# short sets are not padded. Run the cells from there to here: the tables stop matching the code,
# and the proof stops. Then put it back, and run them again.

# %% [markdown] tags=["slide"]
# ### Break it: a missing term
#
# As commonly quoted, Theorem 4 has only the first two terms. Test a formula at an extreme where you
# know the answer. Switch the perturbation off, with $a = 1$ and $b = 0$:

# %% tags=["fragment"]
quoted = noise + from_holders
print("as quoted: ", quoted.subs({a: 1, b: 0}))
print("as derived:", variance.last.subs({a: 1, b: 0}))

# %% [markdown] tags=["fragment"]
# The quoted formula says that the error is 0. But each holder still samples the key only one time
# in $\ell$, at random. That randomness gives the **sampling term** $(\ell - 1)f/n$.

# %% [markdown]
# The term is easy to miss. It is 0 at $\ell = 1$, and it matters little at small $\varepsilon$. For
# PCKV-UE with $\ell = 4$ and $f = 0.5$:

# %%
for budget in (1, 3, 6):
    ue = pk.PCKVUE(budget, d=data.d, padding=4)
    ratio = (variance.last / quoted).subs({a: ue.a, b: ue.b, ell: 4, f: 0.5, n: 1})
    print(f"ε = {budget}: the variance is {float(ratio):.2f} times the quoted one")

# %% [markdown]
# ## Theorem 4: the error of the mean
#
# The estimate $\hat m$ is a *ratio* of two noisy numbers, so its error has only an approximate
# formula. We state it here, and derive it under *Going further*.
#
# In our example, $n_1 + n_2$ was 50 above $nb$. That is 0.05 for each of the 1,000 users, and we
# call this signal $\delta$ (not the slack of lesson 5). Also, $n_1 - n_2$ was 30. That is 0.03 for
# each user, or 0.05 times the mean $m = 0.6$. We call this factor $\gamma$. Here $\delta = \gamma$,
# but in general they differ.

# %% [markdown] tags=["slide"]
# > **Theorem (error of the mean, Theorem 4).** Let $\delta = (a - b)f/\ell$ and
# > $\gamma = a(2p - 1)f/\ell$. If no set is longer than $\ell$, and $f$ is well above the standard
# > deviation of $\hat f$, then:
#
# $$
# \operatorname{E}\hat m \approx m\left(1 + \frac{(1-b-\delta)b}{n\delta^2}\right), \qquad
# \operatorname{Var}\hat m \lesssim \frac{b+\delta}{n\gamma^2} +
# \frac{b(1-b)-\delta}{n\delta^2}m^2.
# $$

# %%
gamma = sp.Symbol("gamma", positive=True)
signals = {delta: (a - b) * f / ell, gamma: a * (2 * p - 1) * f / ell}
mean_expectation = m * (1 + (1 - b - delta) * b / (n * delta**2))
mean_variance = (b + delta) / (n * gamma**2) + m**2 * (b * (1 - b) - delta) / (n * delta**2)

# %% [markdown]
# Read $\lesssim$ as "is at most about". Both $\delta$ and $\gamma$ are proportional to $f$, and
# both are squared. So a rare key that is half as common needs about four times the users.
#
# ## Theory against simulation
#
# Here is a numerical check of the formulas, on 300 collections from the same people. The library's
# `simulate` draws the counts without making any reports. Its `estimate` computes our `baseline`
# from them. The helper `evaluate` puts each key's numbers into a formula.

# %%
grr = pk.PCKVGRR(epsilon=4, d=data.d, padding=10)
all_counts = [grr.simulate(data, rng) for _ in range(300)]
runs = [grr.estimate(counts, method="baseline") for counts in all_counts]


def evaluate(formula):
    numbers = {a: grr.a, b: grr.b, p: grr.p, ell: grr.padding, n: data.n}
    return sp.lambdify([f, m], formula.subs(signals).subs(numbers))(data.frequency, data.mean)


# %% tags=["slide"]
figures.spread_against_theory(
    data, grr, runs, evaluate(variance.last), evaluate(quoted), evaluate(mean_variance)
)

# %% [markdown] tags=["fragment"]
# On the left, the simulation follows our formula. For common keys the quoted one is much too low.
# On the right, the approximation holds for nine diagnoses and fails for cardiac arrest. Its
# frequency, 0.009, is not much larger than its own standard deviation. So sometimes we divide by
# almost 0.

# %% [markdown]
# ## Algorithm 4: stay in range
#
# A negative frequency or a mean age of 300 is clearly wrong. Correcting it is post-processing,
# which costs no privacy.
#
# In our example, 200 users sampled the key, and their signs added up to 120. So
# $(200 + 120)/2 = 160$ of them had $+1$, and $(200 - 120)/2 = 40$ had $-1$. With noise, such a
# number may come out below 0 or above 200. Algorithm 4 moves it back into that range.

# %% [markdown] tags=["slide"]
# > **Definition (corrected estimator, Algorithm 4).** Clip $\hat f$ to $[1/n, 1]$, so that about
# > $N = n\hat f/\ell$ users sampled the key. From the baseline's number of samplers and sum of
# > signs, find the numbers $\hat n_1$ and $\hat n_2$ who sampled it with $+1$ and with $-1$. Clip
# > each to $[0, N]$, and return $\hat m = (\hat n_1 - \hat n_2)/N$.

# %% [markdown] tags=["slide"]
# Algorithm 4 equals the baseline until something is clipped. It is the library's default. Compare
# the two on the same 300 collections, by the root mean square (RMS) error of the ages:

# %% tags=["fragment"]
errors = pd.DataFrame(index=pd.Index(data.keys, name="RMS error (years)"))
for method in ("baseline", "corrected"):
    ages = data.to_units([grr.estimate(counts, method).mean for counts in all_counts])
    errors[method] = np.sqrt(np.mean((ages - data.to_units(data.mean)) ** 2, axis=0))
errors.loc[["dyslipidemia", "diabetes", "heart attack", "cardiac arrest"]].round(1)

# %% [markdown]
# Common keys do not change, and the very large errors of the rare one are gone. But an answer in
# range is not always useful: cardiac arrest is still wrong by decades. Clipping also brings its own
# bias: near 0, it raises the low estimates of a frequency and leaves the high ones. Choose
# Algorithm 4 in the explorer of *A short padding*, at small $\varepsilon$. Many ages become 18, 59
# or 100, which are the values $-1$, 0 and $+1$.
#
# ## Exercises
#
# Start with 7.1 and 7.3. The other three are for practice afterwards.

# %% [markdown] tags=["exercise"]
# ### Exercise 7.1 (derive): The padding bias
#
# A key has frequency $f$. A share $t$ of its holders hold exactly $s$ pairs, where $s > \ell$, and
# the other holders hold at most $\ell$. Find the bias $\operatorname{E}\hat f - f$ of the baseline
# estimator, in terms of `f`, `t`, `s` and `ell`.
#
# <details><summary>Hint</summary>
#
# On average, $\hat f$ is $\ell$ times the share of users who sample the key.
#
# </details>

# %% tags=["answer"]
s, t = sp.symbols("s t", positive=True)
### BEGIN SOLUTION
bias = ell * (f * t / s + f * (1 - t) / ell) - f
### END SOLUTION

# %% tags=["check"]
pk.check("7.1", bias)

# %% [markdown] tags=["solution"]
# **Solution.** A share $ft$ of all users sample the key with probability $1/s$, and a share
# $f(1-t)$ with $1/\ell$. Multiplying by $\ell$ and subtracting $f$ leaves $-ft(1 - \ell/s)$. It is
# negative, and contains neither $n$ nor $\varepsilon$.

# %% [markdown] tags=["exercise"]
# ### Exercise 7.2 (build): PCKV-GRR
#
# `pckv_grr` makes one report. Write its perturbation for many reports at once, from the budgets.
#
# A user has sampled `key`, one of `padded` $= d'$ keys numbered from 0, with `sign` $= \pm 1$.
# Return `size` independent reports of Algorithm 3, as an array with rows `[key, sign]`. With
# probability $a = e^{\varepsilon_1}/(e^{\varepsilon_1} + d' - 1)$ the key is true, and then its
# sign is kept with probability $p = e^{\varepsilon_2}/(e^{\varepsilon_2} + 1)$. Otherwise the
# report is any other key, with a fair sign. The check verifies the privacy of your function, and
# the probability of each report.
#
# <details><summary>Hint</summary>
#
# Adding a random number from 1 to $d' - 1$, modulo $d'$, gives a uniform *other* key. Use
# `np.where` to choose between the two cases.
#
# </details>


# %% tags=["answer"]
def perturb_grr(key, sign, size, epsilon_key, epsilon_value, padded, rng):
    ### BEGIN SOLUTION
    a = np.exp(epsilon_key) / (np.exp(epsilon_key) + padded - 1)
    p = np.exp(epsilon_value) / (np.exp(epsilon_value) + 1)
    true_key = rng.random(size) < a
    keys = np.where(true_key, key, (key + rng.integers(1, padded, size)) % padded)
    kept = rng.random(size) < np.where(true_key, p, 0.5)
    return np.column_stack([keys, np.where(kept, sign, -sign)])
    ### END SOLUTION


# %% tags=["check"]
pk.check("7.2", perturb_grr)

# %% [markdown] tags=["solution"]
# **Solution.** One coin decides whether the key is true. A second keeps the sign, with probability
# $p$ for a true key and $1/2$ for a false one. If a false key inherited the user's sign, our user's
# age at diabetes would leak into every other diagnosis's mean.

# %% [markdown] tags=["exercise"]
# ### Exercise 7.3 (find the mistake): Everybody is 59
#
# This version of Algorithm 4 passed its author's tests, which all had $\ell = 1$. On the diagnoses
# with $\ell = 6$, its ages are all near 59. Write a correct one, which returns the frequencies and
# the means. The counts `n1` and `n2` are arrays with an entry for each key.
#
# ```python
# def corrected(n1, n2, n, a, b, p, padding):
#     samplers = (n1 + n2 - n * b) / (a - b)
#     sum_of_signs = (n1 - n2) / (a * (2 * p - 1))
#     frequency = np.clip(padding * samplers / n, 1 / n, 1)
#     total = n * frequency
#     up = np.clip((samplers + sum_of_signs) / 2, 0, total)
#     down = np.clip((samplers - sum_of_signs) / 2, 0, total)
#     return frequency, (up - down) / total
# ```
#
# <details><summary>Hint</summary>
#
# Age 59 is the value 0. Which people do `up` and `down` count, and which does `total` count?
#
# </details>


# %% tags=["answer"]
def corrected(n1, n2, n, a, b, p, padding):
    ### BEGIN SOLUTION
    samplers = (n1 + n2 - n * b) / (a - b)
    sum_of_signs = (n1 - n2) / (a * (2 * p - 1))
    frequency = np.clip(padding * samplers / n, 1 / n, 1)
    total = n * frequency / padding
    up = np.clip((samplers + sum_of_signs) / 2, 0, total)
    down = np.clip((samplers - sum_of_signs) / 2, 0, total)
    return frequency, (up - down) / total
    ### END SOLUTION


# %% tags=["check"]
pk.check("7.3", corrected)

# %% [markdown] tags=["solution"]
# **Solution.** `up` and `down` count the users who *sampled* the key, but $n\hat f$ counts those
# who *hold* it, $\ell$ times as many. Every mean was divided by $\ell$. The total must be
# $n\hat f/\ell$.

# %% [markdown] tags=["exercise"]
# ### Exercise 7.4 (derive): The mean is biased too
#
# Half of a key's holders hold at most $\ell$ pairs, and have the value $u$. The other half hold
# exactly $s > \ell$ pairs, and have the value $v$. The true mean is $(u + v)/2$. What does $\hat m$
# approach as $n$ grows? Use `u`, `v`, `s` and `ell`.
#
# <details><summary>Hint</summary>
#
# It approaches the average value among the users who *sample* the key.
#
# </details>

# %% tags=["answer"]
s, u, v = sp.symbols("s u v", real=True)
### BEGIN SOLUTION
limit = (u / ell + v / s) / (1 / ell + 1 / s)
### END SOLUTION

# %% tags=["check"]
pk.check("7.4", limit)

# %% [markdown] tags=["solution"]
# **Solution.** The halves sample the key at rates $1/\ell$ and $1/s$, so the limit is the weighted
# average $(su + \ell v)/(s + \ell)$. The short sets count more. If $u = v$ there is no bias,
# however short the padding: the undercount cancels in the ratio.

# %% [markdown] tags=["exercise"]
# ### Exercise 7.5 (design): A survey on a budget
#
# Choose a PCKV mechanism for `data` that spends at most $\varepsilon = 1.5$, and whose baseline
# frequency has an RMS error of at most 0.033 for **every** diagnosis.
#
# <details><summary>Hint</summary>
#
# Try `pk.PCKVUE` and `pk.PCKVGRR` with several paddings. `mechanism.predict(data).frequency_mse`
# gives each key's squared bias plus variance.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
makers = (pk.PCKVUE, pk.PCKVGRR)
options = [make(1.5, data.d, padding) for make in makers for padding in range(1, 11)]
design = min(options, key=lambda option: option.predict(data).frequency_mse.max())
### END SOLUTION

# %% tags=["check"]
pk.check("7.5", design)

# %% [markdown] tags=["solution"]
# **Solution.** PCKV-GRR does it with $\ell$ from 5 to 7. A shorter padding undercounts the common
# diagnoses, and a longer one adds noise. PCKV-UE is too noisy at any padding that removes the bias.
# We looked at the true sets to find this, which a real collector cannot do.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - Each user pads their set to length $\ell$, samples one pair, rounds its value to a sign, and
#   perturbs key and sign together. False keys carry fair signs, so one round is enough.
# - A short padding biases frequencies and means, however many users there are. A long one adds
#   noise.
# - The frequency's variance is exact, and includes the sampling term $(\ell - 1)f/n$. The mean's is
#   an approximation, which fails for rare keys.
# - Algorithm 4 clips the estimates into range, at no cost in privacy.

# %% [markdown]
# ## Going further
#
# Nothing in the exercises needs this part. It uses the cells of the main path, so run those first.
#
# ### The checker refuses the quoted variance
#
# Ask the checker to derive the frequency's quoted variance from our code, and it finds a
# counterexample:

# %%
try:
    pk.Chain(factor**2 * C.variance, given=setting_f).eq(quoted, using=C)
except pk.ProofError as error:
    display(error)

# %% [markdown]
# ### The mean is a ratio of two counts
#
# We derive the mean's part of Theorem 4. Write $X = n_1 - n_2$ for the sum of the signs shown, and
# $Y = C - nb$ for the count above its background. Then `baseline` computes
# $\hat m = (\delta/\gamma)\,X/Y$:

# %%
setting_m = [*setting_f, *(sp.Eq(name, signal) for name, signal in signals.items())]
x, y = sp.symbols("X Y", real=True)
_, from_code = baseline((y + n * b + x) / 2, (y + n * b - x) / 2, n, a, b, p, ell)
m_hat = delta / gamma * x / y
pk.Chain(from_code, given=[*setting_m, sp.Ne(y, 0)]).eq(m_hat, "the definitions of δ and γ")

# %% [markdown]
# To keep the algebra short, let every holder have the same value, $v = m$. The expectations of $X$
# and $Y$ come from the same tables as before.

# %%
setting_m = [*setting_m, sp.Eq(v, m)]
X = total(lambda y: y, "X")
display(
    pk.Chain(X.mean, given=setting_m).eq(n * gamma * m, "false signs cancel", using=X),
    pk.Chain(C.mean - n * b, given=setting_m).eq(n * delta, "the holders' signal", using=C),
)

# %% [markdown]
# With $X$ and $Y$ at these expectations, $\hat m$ is exactly $m$.
#
# ### The two counts move together
#
# Suppose that most holders have a positive value, and that by chance more of them than usual show
# the key. Then $Y$ rises, and $X$ rises too. Their ratio changes less than either of them. So the
# two variances are not enough: we must also know how $X$ and $Y$ move together.
#
# The **covariance** measures this. It is
# $\operatorname{Cov}(X, Y) = \operatorname{E}[XY] - \operatorname{E}X \cdot \operatorname{E}Y$.
# Start with one holder from our example, who shows $y$. They add $y$ to $X$, and $|y|$ to $Y$.

# %%
example = {ell: 2, a: sp.S(1) / 2, b: sp.S(1) / 4, p: sp.S(3) / 4, v: sp.S(3) / 5}
one_holder = {y: chance.subs(example) for y, chance in holder.items()}
one_holder

# %% [markdown]
# Here $\operatorname{E}y = 9/40 - 3/20 = 3/40$ and $\operatorname{E}|y| = 3/8$. The product
# $y \cdot |y|$ is just $y$. So this holder's covariance is $3/40 - 3/40 \cdot 3/8 = 3/64$.


# %%
def covariance_of(table):
    mean = sp.factor(sum(y * chance for y, chance in table.items()))
    size = sp.expand(sum(abs(y) * chance for y, chance in table.items()))
    return mean * (1 - size)


covariance_of(one_holder)

# %% [markdown]
# Users are independent, so their covariances add. The false signs of non-holders have mean 0, and
# add nothing.

# %%
covariance = n * gamma * m * (1 - r)
added = n * f * covariance_of(holder) + n * (1 - f) * covariance_of(other)
pk.Chain(added, given=setting_m).eq(covariance, "only holders contribute")

# %% [markdown]
# The checker's trusted rule says only that means and variances add. That is enough to confirm the
# result. Let $Z = X + C$. Then
# $\operatorname{Var} Z = \operatorname{Var} X + \operatorname{Var} C + 2\operatorname{Cov}(X, C)$,
# and $Y$ differs from $C$ only by a constant.

# %%
Z = total(lambda y: y + abs(y), "Z")
pk.Chain((Z.variance - X.variance - C.variance) / 2, given=setting_m).eq(
    covariance, "the same covariance", using=[Z, X, C]
)

# %% [markdown]
# ### A Taylor series for the ratio
#
# If $X$ is 1% too high, so is the ratio. If $Y$ is 1% too high, the ratio is about 1% too low. For
# small errors, then, $\hat m$ is nearly linear in $X$ and $Y$, and its slopes are the derivatives
# at the expectations. The variance of that linear function has a term for each count, and one for
# their covariance.

# %%
centre = {x: n * gamma * m, y: n * delta}
dx, dy = m_hat.diff(x).subs(centre), m_hat.diff(y).subs(centre)
linear = dx**2 * X.variance + 2 * dx * dy * covariance + dy**2 * C.variance
taylor = pk.Chain(linear, given=setting_m).eq(mean_variance, "collect terms", using=[X, C])
taylor

# %% [markdown]
# The linear terms have mean 0. The bias comes from the terms of second order.

# %%
curvature = (
    m_hat.diff(x, x) * X.variance / 2
    + m_hat.diff(x, y) * covariance
    + m_hat.diff(y, y) * C.variance / 2
)
pk.Chain((m_hat + curvature).subs(centre), given=setting_m).eq(
    mean_expectation, "collect terms", using=C
)

# %% [markdown]
# These are the theorem's two formulas. The Taylor *terms* are proved. That the series may stop
# after them is not: it needs $Y$ to stay far from 0. Unequal values lower $\operatorname{Var} X$
# slightly, which we state without proof. That is why the theorem has $\lesssim$.
#
# ### Algorithm 4 as two equations
#
# Algorithm 4 is usually written with $\hat n_1$ and $\hat n_2$ as the solution of this system:
#
# $$
# \begin{pmatrix} ap - b/2 & a(1-p) - b/2 \\ a(1-p) - b/2 & ap - b/2 \end{pmatrix}
# \begin{pmatrix} \hat n_1 \\ \hat n_2 \end{pmatrix}
# = \begin{pmatrix} n_1 - nb/2 \\ n_2 - nb/2 \end{pmatrix}.
# $$
#
# Each entry is a sampler's probability of showing a sign, minus any other user's. Add the two
# equations, and $\hat n_1 + \hat n_2$ is multiplied by the sum of a row. Subtract them, and
# $\hat n_1 - \hat n_2$ is multiplied by the difference. These are the baseline's two divisors, so
# the system agrees with our definition.

# %%
same, opposite = (sampler[y].subs(v, 1) - other[y] for y in (1, -1))
display(
    pk.Chain(same + opposite).eq(a - b, "the divisor for the number of samplers"),
    pk.Chain(same - opposite).eq(a * (2 * p - 1), "the divisor for their signs"),
)

# %% [markdown]
# ## Further reading
#
# - Gu, Li, Cheng, Xiong and Cao, "PCKV", USENIX Security 2020: the source of the algorithms.
# - Wang, Blocki, Li and Jha (2017), for the frequency oracles underneath.
# - Allen and colleagues, *Hepatology* 67:1726-1736, 2018: the study. It followed patients and
#   matched controls, so its frequencies are not those of the general population.
#
# Next: [8. Tight composition](08_tight_composition.ipynb)
