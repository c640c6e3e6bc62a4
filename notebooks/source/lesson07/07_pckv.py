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
# - prove the formula for the frequency's variance, and find the term that is often left out;
# - apply Algorithm 4, which keeps the estimates in range.

# %% tags=["setup"]
import numpy as np
import sympy as sp
from IPython.display import display
from sympy import Eq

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
# We number algorithms and theorems as the paper does. This lesson proves its Theorem 4, on the
# errors. Lesson 8 proves Theorems 2 and 3, on the cost in privacy. We do not use Theorem 1.

# %% [markdown] tags=["slide"]
# ## Algorithm 1: pad, then sample
#
# Each user will report on just one pair, and spend the whole budget on it. But a pair drawn from a
# set of two stands for two pairs, and one from a set of eight stands for eight. The collector does
# not know the sizes, so how should it scale its counts? PCKV makes the sets look equally long: it
# *pads* a short set, by filling its empty places with *dummy* keys that mean nothing.

# %% [markdown] tags=["definition", "fragment"]
# > **Definition (padding-and-sampling, Algorithm 1).** A user holds a set $S$ of pairs
# > $\langle k, v\rangle$, with $d$ possible keys and $v$ in $[-1, 1]$. Fix a public **padding
# > length** $\ell$. Add $\ell$ dummy keys to the $d$ real ones, making $d' = d + \ell$ keys. With
# > probability $|S|/\max(|S|, \ell)$, take a uniformly random pair of $S$. Otherwise take a
# > uniformly random dummy key, with $v = 0$. Round $v$ to the **sign** $+1$ with probability
# > $(1 + v)/2$, and otherwise to $-1$.

# %% [markdown] tags=["slide"]
# Rounding keeps the value on average: the sign has mean $(1 + v)/2 - (1 - v)/2 = v$. Here is the
# library's own code for Algorithm 1. The proofs read their probabilities from it.

# %% tags=["library", "fragment"]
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
# Nothing is private yet. PCKV now hides the sampled key among false ones. Their signs cancel on
# average, so no second round is needed.

# %% [markdown] tags=["definition", "fragment"]
# > **Definition (PCKV's perturbation).** The report **shows** the sampled key with probability $a$,
# > and any given other key with probability $b < a$. If it is shown, the sampled key keeps its sign
# > with probability $p > 1/2$. Any other key that is shown is **false**, and gets a **fair** sign:
# > $+1$ or $-1$ with equal probability.

# %% [markdown]
# Here $b$ is not a Laplace scale. There are two ways to send such a report.

# %% [markdown] tags=["definition", "slide"]
# > **Definition (PCKV-UE, Algorithm 2).** The report has an entry $+1$, $-1$ or $0$ for each of the
# > $d'$ keys, where $0$ means "not shown". Given the sample, the entries are independent. From a
# > key budget $\varepsilon_1$ it takes $a = 1/2$ and $b = 1/(e^{\varepsilon_1} + 1)$, as OUE does.
# > From a value budget $\varepsilon_2$ it takes $p = e^{\varepsilon_2}/(e^{\varepsilon_2} + 1)$.

# %% tags=["library", "fragment"]
from pckv_lib.mechanisms.pckv_ue import pckv_ue  # isort: skip

# %% [markdown] tags=["definition", "slide"]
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

# %% tags=["simulated"]
for _ in range(3):
    print(*(f"{y:2}" for y in pckv_ue(our_user, ue.a, ue.b, ue.p, ue.d, ue.padding, rng)))

# %% [markdown]
# The explorer starts with our user. Bars show probabilities, and triangles show what happened this
# time. The last two panels start from the sample drawn in the second. Move *run*, and try to find
# the shaded row from the report alone: first at $\varepsilon = 0.1$, then at $\varepsilon = 6$.

# %% [markdown] tags=["slide"]
# **Predict.** In PCKV, what does a user with no diagnosis send? Decide, then choose that user.

# %% tags=["simulated", "fragment"]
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
# ![A simulated user with no diagnosis reports on a dummy key.](attachment:answer.png "user=17548")
#
# </details>

# %% [markdown] tags=["slide"]
# ## The collector's estimates
#
# For one key, let $n_1$ and $n_2$ count the reports that show it with $+1$ and with $-1$. Take an
# example with $\ell = 4$, $a = 0.5$, $b = 0.2$ and $p = 0.9$. Of $n = 2000$ users, 1200 hold the
# key, each with the value 0.7. On average:
#
# - $1200/\ell = 300$ holders sample the key. We call them its **samplers**. Their signs add up to
#   $300 \times 0.7 = 210$.
# - $300a = 150$ samplers show the key, and so do $1700b = 340$ of the other 1700 users. So
#   $n_1 + n_2 = 490$.
# - A sampler's sign is sent unchanged with probability $ap = 0.45$, and flipped with probability
#   $a(1-p) = 0.05$. This multiplies their sum by the difference, $a(2p - 1) = 0.4$. The false signs
#   cancel. So $n_1 - n_2 = 210 \times 0.4 = 84$.

# %% [markdown] tags=["slide"]
# The collector knows $n = 2000$, $\ell = 4$, $a = 0.5$, $b = 0.2$ and $p = 0.9$. It counts
# $n_1 = 287$ reports with $+1$ and $n_2 = 203$ with $-1$, and works backwards.
#
# - With no samplers, $n_1 + n_2$ would be $nb = 400$. It is 90 more. Each sampler adds
#   $a - b = 0.3$, so there were $90/0.3 = 300$ samplers.
# - The difference $n_1 - n_2$ is 84. Dividing by $a(2p - 1) = 0.4$ gives 210, the sum of their
#   signs.
# - So the frequency is $300\ell/n = 0.6$, and the mean is $210/300 = 0.7$.

# %% [markdown] tags=["definition", "slide"]
# > **Definition (baseline estimator).** Of $n$ PCKV reports, $n_1$ show a key with $+1$, and $n_2$
# > with $-1$. Estimate the number $\hat N$ of users who sampled it, and the sum $\hat T$ of their
# > signs. From these, estimate its frequency and its mean:
#
# $$
# \hat N = \frac{n_1 + n_2 - nb}{a - b}, \qquad \hat T = \frac{n_1 - n_2}{a(2p - 1)}, \qquad
# \hat f = \frac{\ell\hat N}{n}, \qquad \hat m = \frac{\hat T}{\hat N}.
# $$


# %%
def baseline(n1, n2, n, a, b, p, padding):
    samplers = (n1 + n2 - n * b) / (a - b)
    sum_of_signs = (n1 - n2) / (a * (2 * p - 1))
    return padding * samplers / n, sum_of_signs / samplers


baseline(287, 203, n=2000, a=0.5, b=0.2, p=0.9, padding=4)

# %% [markdown]
# Now the real data. Nobody has more than ten diagnoses, so we take $\ell = 10$.

# %% tags=["simulated"]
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
# **Predict.** Some users have eight diagnoses. With padding $\ell = 2$ and 1 billion users, will
# PCKV's estimates equal the truth? Decide, then move $\ell$ and $n$.

# %% tags=["simulated", "fragment"]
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
# to be diagnosed later. Raise $\ell$ to 10, and the gaps close.
#
# ![Simulated: every frequency is too low.](attachment:answer.png "padding=2, n=1000000000")
#
# </details>

# %% [markdown]
# ## A long padding
#
# Why not always choose a long padding? Then most users report on a dummy, and the collector
# multiplies the noise by $\ell$. The next explorer shows the estimate's standard error, its bias,
# and the total error.

# %% [markdown] tags=["slide"]
# **Predict.** Should a collector with more users choose a longer or a shorter padding? Decide, then
# raise $n$ to 1 million.

# %% tags=["fragment"]
figures.bias_and_variance()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# A longer one. The bias curve never moves, because it depends only on the sets. More users or more
# budget lower the standard error. Then it is worth removing more of the bias, and the best $\ell$
# rises.
#
# ![With 1 million users, the best padding is longer.](attachment:answer.png "n=1000000")
#
# </details>

# %% [markdown]
# PCKV-GRR's standard error rises much more slowly than PCKV-UE's, and lesson 8 explains why. We
# drew these curves from the true sets. Lesson 11 chooses $\ell$ without seeing them.
#
# ## Theorem 4: the error of the frequency
#
# Numbers first. Each user shows the key or does not, like a coin. In our example, a holder shows it
# with probability $\frac14 \cdot 0.5 + \frac34 \cdot 0.2 = 0.275$, and each of the 800 others with
# probability 0.2. The variances of independent coins add, so $n_1 + n_2$ has variance
#
# $$
# 1200 \cdot 0.275 \cdot 0.725 + 800 \cdot 0.2 \cdot 0.8 = 367.25.
# $$
#
# The estimate $\hat f$ multiplies this count by $\ell/(n(a - b)) = 1/150$. So its standard error is
# $\sqrt{367.25}/150 \approx 0.13$. The proof does the same with symbols.

# %% [markdown] tags=["theorem", "slide"]
# > **Theorem 4 (PCKV's frequency).** Let $n$ users run PCKV-UE or PCKV-GRR independently, with
# > probabilities $a > b$. Let a share $f$ of them hold a key. If no set is longer than the padding
# > $\ell$, then the baseline's $\hat f$ is unbiased, and
#
# $$
# \operatorname{Var}\hat f = \frac{\ell^2 b(1-b)}{n(a-b)^2} + \frac{\ell f(1-a-b)}{n(a-b)} +
# \frac{(\ell-1)f}{n}.
# $$
#
# The first term is the **base variance** $V_0$, which is there even when $f = 0$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** Each user is one coin: the report shows the key, or not. Find the coin's probability for
# a holder and for anyone else. Then add up the means and the variances.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** A user without the key never samples it, and so shows it with probability $b$. A holder
# samples it with probability $1/\ell$, because the set is no longer than $\ell$. So a holder shows
# it with probability
#
# $$
# \begin{aligned}
# r &= \tfrac1\ell\,a + \big(1 - \tfrac1\ell\big)\,b && (1)\ \text{sampled, or not}
# \end{aligned}
# $$
#
# Thus $r - b = (a - b)/\ell$. Let $C = n_1 + n_2$ count the reports that show the key. The baseline
# is then $\hat f = (C - nb)/(n(r - b))$.

# %% [markdown] tags=["proof", "slide"]
# **The expectation.** The count $C$ is a sum of $nf$ coins with probability $r$, from the holders,
# and $n(1 - f)$ coins with probability $b$. Put its mean into $\hat f = (C - nb)/(n(r - b))$:
#
# $$
# \begin{aligned}
# \operatorname{E}\hat f &= \frac{fr + (1 - f)b - b}{r - b} && (2)\ \text{means add} \\
# &= f && (3)\ \text{cancel}
# \end{aligned}
# $$

# %% [markdown] tags=["proof", "slide"]
# **The variance.** A holder's coin has variance $r(1 - r)$, and any other has $b(1 - b)$. Their
# difference is $(r - b)(1 - r - b)$, so the average variance of a coin is $b(1 - b)$ plus $f$ times
# this difference. Dividing $C$ by $n(r - b)$ divides its variance by $n^2(r - b)^2$.
#
# $$
# \begin{aligned}
# \operatorname{Var}\hat f &= \frac{fr(1-r) + (1-f)b(1-b)}{n(r-b)^2}
# && (4)\ \text{variances add} \\
# &= \frac{b(1-b)}{n(r-b)^2} + \frac{f(1-r-b)}{n(r-b)} && (5)\ \text{use the difference}
# \end{aligned}
# $$

# %% [markdown] tags=["proof", "fragment"]
# Last, remove $r$. Split $1 - r - b$ into $(1 - a - b) + (a - r)$. By line (1),
# $a - r = (\ell - 1)(r - b)$ and $r - b = (a - b)/\ell$. So
#
# $$
# \begin{aligned}
# \operatorname{Var}\hat f &= V_0 + \frac{\ell f(1-a-b)}{n(a-b)} + \frac{(\ell-1)f}{n}
# && (6)\ \text{put in line (1)}
# \end{aligned}
# $$
#
# This is the theorem's formula. ∎

# %% [markdown]
# ## The same proof, by machine
#
# ### Line (1): the two coins
#
# Fix key 0. These two functions read from the code what a report shows for it: $+1$, $-1$ or $0$.
# The list `setting` holds what we assume. Code needs numbers for $d$ and $\ell$, so we take
# $\ell = 3$ and one or two keys.

# %%
setting = [b < a, a < 1, sp.Rational(1, 2) < p, p < 1, abs(v) <= 1, f > 0, f <= 1]


def ue_shows(pairs):  # d = 1, ℓ = 3. A report has an entry for each key.
    law = pk.law(pckv_ue, pairs, a, b, p, 1, 3, given=setting)
    return law.of(lambda report: report[0])


def grr_shows(pairs):  # d = 2, ℓ = 3. A report is (key, sign).
    law = pk.law(pckv_grr, pairs, a, p, 2, 3, given=setting)
    return law.of(lambda report: report[1] if report[0] == 0 else 0)


# %% [markdown]
# `.of(abs)` forgets the sign, and leaves a coin: 1 for "shown" and 0 for "not shown". `pk.match`
# compares it with the proof's coin. **The match is proved at these small sizes only.** For other
# sizes, we rely on the written argument for line (1).

# %%
r = sp.Symbol("r", positive=True)
premises = [setting, Eq(r, a / ell + (1 - 1 / ell) * b)]
holder, other = {1: r, 0: 1 - r}, {1: b, 0: 1 - b}

in_ue = [premises, Eq(ell, 3)]
in_grr = [premises, Eq(ell, 3), Eq(b, (1 - a) / 4)]  # there are four other keys
line_1 = [
    pk.match(ue_shows([(0, v)]).of(abs), holder, "(1), PCKV-UE, key 0 alone", in_ue),
    pk.match(ue_shows([]).of(abs), other, "(1), PCKV-UE, the empty set", in_ue),
    pk.match(grr_shows([(0, v), (1, 1)]).of(abs), holder, "(1), PCKV-GRR, keys 0 and 1", in_grr),
    pk.match(grr_shows([(1, 1)]).of(abs), other, "(1), PCKV-GRR, key 1 alone", in_grr),
]
display(*line_1)

# %% [markdown]
# ### Lines (2) to (6): add up the coins
#
# The checker's trusted rule is that the means and variances of independent terms add. We give it
# the two groups of users. Because `line_1` is in `given`, all that follows stands only while the
# code matches. The estimate comes from our own function `baseline`, with the count $C$ as a symbol.

# %%
C = rules.independent_sum([(n * f, holder), (n * (1 - f), other)], given=[premises, line_1])
count = sp.Symbol("C", real=True)
f_hat, _ = baseline(count, 0, n, a, b, p, ell)  # only the sum n1 + n2 matters

unbiased = (
    pk.Chain(f_hat.subs(count, C.mean), given=C)
    .eq((f * r + (1 - f) * b - b) / (r - b), "means add", name=2)
    .eq(f, "cancel", name=3)
)
unbiased

# %% [markdown]
# The variance of $\hat f$ is that of $C$, times the square of the factor in front of $C$.

# %%
factor = f_hat.diff(count)
base = ell**2 * b * (1 - b) / (n * (a - b) ** 2)
from_holders = ell * f * (1 - a - b) / (n * (a - b))
sampling = (ell - 1) * f / n

variance = (
    pk.Chain(factor**2 * C.variance, given=C)
    .eq((f * r * (1 - r) + (1 - f) * b * (1 - b)) / (n * (r - b) ** 2), "variances add", name=4)
    .eq(base + f * (1 - r - b) / (n * (r - b)), "use the difference", name=5)
    .eq(base + from_holders + sampling, "put in line (1)", name=6)
)
variance

# %% [markdown]
# **Try it.** In `sample_pair`, change `max(len(pairs), padding)` to `max(len(pairs), 1)`, so that
# short sets are not padded. Run that cell, and then the cells of this section. Which user's coin no
# longer matches? What happens to lines (2) to (6)? Then undo the change, and run them again.

# %% [markdown] tags=["slide"]
# ## Break it: a missing term
#
# As commonly quoted, Theorem 4's variance lacks the last term, $(\ell - 1)f/n$. ("As commonly
# quoted" means in study notes and in the authors' program. We have not checked the printed paper.)
# Test a formula at an extreme where you know the answer. Switch the perturbation off, with $a = 1$
# and $b = 0$:

# %% tags=["fragment"]
quoted = base + from_holders
for name, formula in [("V_quoted", quoted), ("V_derived", variance.last)]:
    display(Eq(sp.Symbol(name), formula.subs({a: 1, b: 0})))

# %% [markdown] tags=["fragment"]
# The quoted formula says that the error is 0. But each holder still samples the key only one time
# in $\ell$, at random. That randomness gives the **sampling term** $(\ell - 1)f/n$.

# %% [markdown]
# The term is easy to miss. It is 0 at $\ell = 1$, and at small $\varepsilon$ the base variance is
# much larger.

# %% [markdown] tags=["slide"]
# ## Theorem 4: the error of the mean
#
# The estimate $\hat m$ is a *ratio* of two noisy counts, so its variance has only an approximate
# formula. *Going further* derives it. It uses two **signals**, which say how much the holders add
# to the counts. On average, $n_1 + n_2$ is $nb + n\delta$, and $n_1 - n_2$ is $n\gamma m$, where
#
# $$
# \delta = (a - b)f/\ell, \qquad \gamma = a(2p - 1)f/\ell.
# $$
#
# If no set is longer than $\ell$, and $f$ is well above the standard error of $\hat f$, then
#
# $$
# \operatorname{Var}\hat m \lesssim \frac{b+\delta}{n\gamma^2} +
# \frac{b(1-b)-\delta}{n\delta^2}m^2.
# $$
#
# Read $\lesssim$ as "is at most about".

# %%
gamma = sp.Symbol("gamma", positive=True)
signals = {delta: (a - b) * f / ell, gamma: a * (2 * p - 1) * f / ell}
mean_variance = (b + delta) / (n * gamma**2) + m**2 * (b * (1 - b) - delta) / (n * delta**2)

# %% [markdown]
# In our example, $\delta = 90/2000 = 0.045$ and $\gamma = 0.06$. (This $\delta$ is not the slack of
# lesson 5.) Both are proportional to $f$, and both are squared. So a rare key that is half as
# common needs about four times the users.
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
    of_f_and_m = sp.lambdify([f, m], formula.subs(signals).subs(numbers))  # a numpy function
    return of_f_and_m(data.frequency, data.mean)


# %% tags=["simulated", "slide"]
figures.spread_against_theory(
    data, grr, runs, evaluate(variance.last), evaluate(quoted), evaluate(mean_variance)
)

# %% [markdown] tags=["fragment"]
# PCKV-GRR, at $\varepsilon = 4$ and $\ell = 10$. On the left, the simulation follows Theorem 4. For
# common keys the quoted formula is much too low. On the right, the approximation fails only for
# cardiac arrest. Its frequency, 0.009, is not much larger than its standard error, so sometimes we
# divide by almost 0.

# %% [markdown]
# ## Algorithm 4: stay in range
#
# A negative frequency or a mean age of 300 is clearly wrong. Correcting it is post-processing,
# which costs no privacy.
#
# In our example, 300 users sampled the key, and their signs added up to 210. So
# $(300 + 210)/2 = 255$ of them had $+1$, and $(300 - 210)/2 = 45$ had $-1$. With noise, such a
# number may come out below 0 or above 300. Algorithm 4 moves it back into that range.

# %% [markdown] tags=["definition", "slide"]
# > **Definition (corrected estimator, Algorithm 4).** Start from the baseline's frequency $\hat f$,
# > number of samplers $\hat N$ and sum of signs $\hat T$. Clip $\hat f$ to $[1/n, 1]$, and let
# > $N = n\hat f/\ell$. About $\hat n_1 = (\hat N + \hat T)/2$ users sampled the key with $+1$, and
# > $\hat n_2 = (\hat N - \hat T)/2$ with $-1$. Clip each to $[0, N]$, and return
# > $\hat m = (\hat n_1 - \hat n_2)/N$.

# %% [markdown] tags=["slide"]
# Note that $\hat n_1$ and $\hat n_2$ count samplers, while $n_1$ and $n_2$ count reports. Algorithm
# 4 equals the baseline until something is clipped. It is the library's default. Compare the two on
# 300 simulated collections, by the root mean square (RMS) error of the ages:

# %% tags=["simulated", "fragment"]
import pandas as pd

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
# diagnoses, and a longer one adds variance. PCKV-UE's variance is too large at any padding that
# removes the bias. We looked at the true sets to find this, which a real collector cannot do.

# %% [markdown] tags=["question"]
# ### Question 7.A (pen and paper, 8 marks)
#
# PCKV-UE runs on 5000 users, with $\ell = 3$, $a = 0.5$, $b = 0.1$ and $p = 0.8$. No set is longer
# than 3. For one key, 402 reports show $+1$ and 258 show $-1$.
#
# 1. Find the baseline's $\hat f$ and $\hat m$. (3 marks)
# 2. Find the mean that Algorithm 4 returns, and say why this costs no privacy. (3 marks)
# 3. Estimate the standard error of $\hat f$. (2 marks)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. There are $\hat N = (660 - 500)/0.4 = 400$ samplers (1 mark), so
#    $\hat f = 3 \cdot 400/5000 = 0.24$ (1 mark). Their signs add up to $\hat T = 144/0.3 = 480$, so
#    $\hat m = 1.2$ (1 mark).
# 2. The frequency is in range, so $N = 400$. We get $\hat n_1 = 440$ and $\hat n_2 = -40$ (1 mark).
#    They are clipped to 400 and 0, so $\hat m = 1$ (1 mark). It uses only the reports, so it is
#    post-processing (1 mark).
# 3. With 0.24 for $f$, Theorem 4's terms are 0.0010125, 0.000144 and 0.000096 (1 mark). The square
#    root of their sum is about 0.035 (1 mark).

# %% [markdown] tags=["question"]
# ### Question 7.B (pen and paper, 7 marks)
#
# A collector wants the *total* of a key's values over all its holders, and uses
# $\hat t = \ell(n_1 - n_2)/(a(2p - 1))$. No set is longer than $\ell$.
#
# 1. Prove that $\hat t$ is unbiased. (4 marks)
# 2. Find its variance for a key that none of the $n$ users holds. (2 marks)
# 3. A faulty program gives a false key the sign $+1$ with probability 0.6. Find
#    $\operatorname{E}\hat t$ for a key that nobody holds. (1 mark)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. Write $n_1 - n_2$ as the sum of what the users show: $+1$, $-1$ or 0. A user who does not
#    sample the key adds $b/2 - b/2 = 0$ on average (1 mark). Rounding a value $v$ gives a sign with
#    mean $v$ (1 mark). Perturbing it multiplies the mean by $ap - a(1-p) = a(2p - 1)$ (1 mark). A
#    holder samples the key with probability $1/\ell$, and so adds $v$ to $\operatorname{E}\hat t$
#    (1 mark).
# 2. Each user's term has mean 0 and variance $b$ (1 mark). The users are independent, so the
#    variance is $\ell^2 nb/(a(2p - 1))^2$ (1 mark).
# 3. Each term now has mean $0.6b - 0.4b$, so $\operatorname{E}\hat t = 0.2\,\ell nb/(a(2p - 1))$
#    (1 mark).

# %% [markdown] tags=["slide"]
# ## Summary
#
# - Each user pads their set to length $\ell$, samples one pair, rounds its value to a sign, and
#   perturbs key and sign together. False keys carry fair signs, so one round is enough.
# - A short padding biases frequencies and means, however many users there are. A long one adds
#   variance.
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
    pk.Chain(factor**2 * C.variance, given=C).eq(quoted, "as commonly quoted")
except pk.ProofError as error:
    display(error)

# %% [markdown]
# How much does the missing term matter? For PCKV-UE with $\ell = 4$ and $f = 0.5$:

# %%
for budget in (1, 3, 6):
    ue = pk.PCKVUE(budget, d=data.d, padding=4)
    ratio = (variance.last / quoted).subs({a: ue.a, b: ue.b, ell: 4, f: 0.5, n: 1})
    print(f"ε = {budget}: the variance is {float(ratio):.2f} times the quoted one")

# %% [markdown]
# ### The two counts move together
#
# The mean is a ratio of two counts. Suppose that most holders have a positive value, and that by
# chance more of them than usual show the key. Then $n_1 + n_2$ rises, and $n_1 - n_2$ rises too. In
# their ratio, the two rises partly cancel. So the two variances are not enough: we must also know
# how the counts move together.
#
# The **covariance** measures this. It is
# $\operatorname{Cov}(X, Y) = \operatorname{E}[XY] - \operatorname{E}X \cdot \operatorname{E}Y$.
# Take one holder from our example, who shows $y$. They add $y$ to $n_1 - n_2$, and $|y|$ to
# $n_1 + n_2$. Here $\operatorname{E}y = 0.4 \cdot 0.7/4 = 0.07$ and $\operatorname{E}|y| = 0.275$.
# The product $y \cdot |y|$ is just $y$. So this holder's covariance is
# $0.07 - 0.07 \cdot 0.275 \approx 0.05$.

# %% [markdown] tags=["theorem"]
# > **Lemma (PCKV's two counts).** Let $n$ users run PCKV independently, with no set longer than
# > $\ell$. For a key with frequency $f > 0$ and mean $m$, let $X = n_1 - n_2$ and
# > $Y = n_1 + n_2 - nb$. Write $r = b + (a - b)/\ell$, $\delta = (a - b)f/\ell$ and
# > $\gamma = a(2p - 1)f/\ell$. Then
#
# $$
# \begin{aligned}
# \operatorname{E}Y &= n\delta && (1) \\
# \operatorname{Var}Y &= nb(1 - b) + n\delta(1 - r - b) && (2) \\
# \operatorname{E}X &= n\gamma m && (3) \\
# \operatorname{Cov}(X, Y) &= n\gamma m(1 - r) && (4) \\
# \operatorname{Var}X &\le n(b + \delta) - n\gamma^2m^2/f && (5)
# \end{aligned}
# $$

# %% [markdown] tags=["proof"]
# **Idea.** A user who shows $y$ adds $y$ to $X$ and $|y|$ to $Y$. Find one user's means, variances
# and covariance, and add them over the independent users.
#
# **Proof.** The coin $|y|$ is 1 with probability $r$ for each of the $nf$ holders, and $b$ for the
# others. Their means differ by $r - b$, and their variances by $(r - b)(1 - r - b)$. Adding them,
# with $f(r - b) = \delta$, gives (1) and (2).
#
# False signs are fair, so a user who does not sample the key has $\operatorname{E}y = 0$. A holder
# with value $v$ samples it with probability $1/\ell$. Rounding keeps the mean $v$, and perturbing
# multiplies it by $a(2p - 1)$. So a holder has $\operatorname{E}y = \gamma v/f$. The holders'
# values add up to $nfm$, which gives (3).
#
# Since $y \cdot |y| = y$, one user's covariance is
# $\operatorname{E}y \cdot (1 - \operatorname{E}|y|)$. This is $(1 - r)\operatorname{E}y$ for a
# holder, and 0 for anyone else. Adding gives (4).
#
# Since $y^2 = |y|$, one user's variance is $\operatorname{E}|y| - (\operatorname{E}y)^2$. The first
# parts add up to $n(b + \delta)$, and the second to $(\gamma/f)^2\sum v^2$. A mean of squares is at
# least the square of the mean, so $\sum v^2 \ge nfm^2$. This gives (5). ∎

# %% [markdown]
# For the machine, let every holder have the same value, $v = m$. Then (5) is an equality. First we
# match the tables of $y$ with the code, this time with their signs.

# %%
lean = a * (2 * p - 1) * v / ell  # a holder's E y
holder_y = {1: (r + lean) / 2, -1: (r - lean) / 2, 0: 1 - r}
other_y = {1: b / 2, -1: b / 2, 0: 1 - b}
signs = [
    pk.match(ue_shows([(0, v)]), holder_y, "signs, PCKV-UE, key 0 alone", in_ue),
    pk.match(ue_shows([]), other_y, "signs, PCKV-UE, the empty set", in_ue),
    pk.match(grr_shows([(0, v), (1, 1)]), holder_y, "signs, PCKV-GRR, keys 0 and 1", in_grr),
    pk.match(grr_shows([(1, 1)]), other_y, "signs, PCKV-GRR, key 1 alone", in_grr),
]
display(*signs)

# %% [markdown]
# The trusted rule gives only means and variances, but that is enough for a covariance too. Let
# $Z = X + C$, to which a user adds 2 by showing $+1$, and otherwise 0. Then
# $\operatorname{Var} Z = \operatorname{Var} X + \operatorname{Var} C + 2\operatorname{Cov}(X, C)$,
# and $Y$ differs from $C$ only by a constant.

# %%
known = [premises, signs, Eq(v, m), Eq(delta, signals[delta]), Eq(gamma, signals[gamma])]
X = rules.independent_sum([(n * f, holder_y), (n * (1 - f), other_y)], known, name="X")
holder_z, other_z = {2: holder_y[1], 0: 1 - holder_y[1]}, {2: b / 2, 0: 1 - b / 2}
Z = rules.independent_sum([(n * f, holder_z), (n * (1 - f), other_z)], known, name="Z")

var_y = n * b * (1 - b) + n * delta * (1 - r - b)
covariance = n * gamma * m * (1 - r)
var_x = n * (b + delta) - n * gamma**2 * m**2 / f
lemma = [
    pk.prove(Eq(C.mean - n * b, n * delta), [known, C], name=1),
    pk.prove(Eq(C.variance, var_y), [known, C], name=2),
    pk.prove(Eq(X.mean, n * gamma * m), X, name=3),
    pk.prove(Eq((Z.variance - X.variance - C.variance) / 2, covariance), [Z, X, C], name=4),
    pk.prove(Eq(X.variance, var_x), X, name=5),
]
lemma[3]  # line (4); choose another to see it

# %% [markdown]
# ### A Taylor series for the ratio
#
# If $X$ is 1% too high, so is the ratio $X/Y$. If $Y$ is 1% too high, the ratio is about 1% too
# low. For small errors, then, $\hat m$ is nearly linear in $X$ and $Y$.

# %% [markdown] tags=["theorem"]
# > **Theorem 4 (PCKV's mean).** Take the setting and the symbols of the lemma on PCKV's two counts.
# > Expand the baseline's $\hat m$ in a Taylor series about $\operatorname{E}X$ and
# > $\operatorname{E}Y$. Keep the terms up to first order for the variance, and up to second order
# > for the expectation. Then
#
# $$
# \operatorname{Var}\hat m \lesssim \frac{b+\delta}{n\gamma^2} +
# \frac{b(1-b)-\delta}{n\delta^2}m^2, \qquad
# \operatorname{E}\hat m \approx m\left(1 + \frac{(1-b-\delta)b}{n\delta^2}\right).
# $$

# %% [markdown] tags=["proof"]
# **Idea.** Write $\hat m$ in terms of two small errors, and use the lemma for their variances and
# covariance.
#
# **Proof.** The baseline is $\hat m = (\delta/\gamma)\,X/Y$. Write $X = n\gamma(m + A)$ and
# $Y = n\delta(1 + B)$. By lines (1) and (3) of the lemma, the errors $A$ and $B$ have mean 0. Use
# $1/(1 + B) = 1 - B + B^2 - \dots$:
#
# $$
# \begin{aligned}
# \hat m &= (m + A)/(1 + B) && (6)\ \text{the baseline} \\
# &\approx m + (A - mB) + (mB^2 - AB) && \text{up to second order}
# \end{aligned}
# $$
#
# Since the means are 0, $\operatorname{E}A^2$ and $\operatorname{E}B^2$ are variances, and
# $\operatorname{E}AB$ is a covariance. To find them, divide the lemma's (5), (4) and (2) by
# $(n\gamma)^2$, $n^2\gamma\delta$ and $(n\delta)^2$. In the first, use $1/f = (r - b)/\delta$:
#
# $$
# \begin{aligned}
# \operatorname{E}A^2 &\le \frac{b + \delta}{n\gamma^2} - \frac{m^2(r - b)}{n\delta} \\
# \operatorname{E}AB &= \frac{m(1 - r)}{n\delta} \\
# \operatorname{E}B^2 &= \frac{b(1 - b)}{n\delta^2} + \frac{1 - r - b}{n\delta}
# \end{aligned}
# $$
#
# The first-order part $A - mB$ has variance
# $\operatorname{E}A^2 - 2m\operatorname{E}AB + m^2\operatorname{E}B^2$. There the multiples of
# $m^2/(n\delta)$ add up to $-(r - b) - 2(1 - r) + (1 - r - b) = -1$. The first-order part has mean
# 0, so the bias comes from the second-order part. There the multiples of $m/(n\delta)$ add up to
# $(1 - r - b) - (1 - r) = -b$.
#
# $$
# \begin{aligned}
# \operatorname{Var}(A - mB) &\le \frac{b+\delta}{n\gamma^2} + \frac{b(1-b)-\delta}{n\delta^2}m^2
# && (7)\ \text{collect terms} \\
# \operatorname{E}(mB^2 - AB) &= \frac{b(1-b) - b\delta}{n\delta^2}m && (8)\ \text{collect terms}
# \end{aligned}
# $$
#
# These are the theorem's two formulas. ∎

# %%
A, B = sp.symbols("A B", real=True)
x, y = n * gamma * (m + A), n * delta * (1 + B)
_, m_hat = baseline((y + n * b + x) / 2, (y + n * b - x) / 2, n, a, b, p, ell)  # n1 and n2
line_6 = pk.Chain(m_hat, given=[known, B > -1]).eq((m + A) / (1 + B), "the baseline", name=6)
line_6

# %%
AA = X.variance / (n * gamma) ** 2  # the expectation of A²
AB = covariance / (n**2 * gamma * delta)
BB = C.variance / (n * delta) ** 2
linear = AA - 2 * m * AB + m**2 * BB
spread = pk.Chain(linear, [lemma, line_6]).eq(mean_variance, "collect terms", name=7)
spread

# %%
mean_bias = m * (b * (1 - b) - b * delta) / (n * delta**2)
shift = pk.Chain(m * BB - AB, [lemma, line_6]).eq(mean_bias, "collect terms", name=8)
shift

# %% [markdown]
# The Taylor *terms* are proved. That the series may stop after them is not: it needs $Y$ to stay
# far from 0. That is why the simulation disagreed for cardiac arrest.
#
# ### Algorithm 4 as two equations
#
# Algorithm 4 is usually written with $\hat n_1$ and $\hat n_2$ as the solution of this system:
#
# $$
# \begin{aligned}
# \alpha\,\hat n_1 + \beta\,\hat n_2 &= n_1 - nb/2 \\
# \beta\,\hat n_1 + \alpha\,\hat n_2 &= n_2 - nb/2
# \end{aligned}
# $$
#
# A sampler is $\alpha = ap - b/2$ more likely than another user to show its own sign, and
# $\beta = a(1-p) - b/2$ more likely to show the opposite one. Add the two equations, and
# $\hat n_1 + \hat n_2$ is multiplied by $\alpha + \beta = a - b$. Subtract them, and
# $\hat n_1 - \hat n_2$ is multiplied by $\alpha - \beta = a(2p - 1)$. These are the baseline's two
# divisors, so the system agrees with our definition.

# %%
alpha, beta = a * p - b / 2, a * (1 - p) - b / 2
display(
    pk.Chain(alpha + beta).eq(a - b, "the divisor for the samplers"),
    pk.Chain(alpha - beta).eq(a * (2 * p - 1), "the divisor for their signs"),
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
