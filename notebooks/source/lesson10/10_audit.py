# %% [markdown] tags=["slide"]
# # 10. Auditing a mechanism
#
# A colleague gives you twenty lines of code and says "this is private, with ε = 1". The proof in
# the paper is correct. The estimates look fine. **How would you find out whether the code keeps the
# promise?**
#
# A privacy bug raises no error. It often makes the results *more* accurate, so nobody complains.

# %% [markdown]
# **Time:** 75 minutes, without *Going further*.

# %% [markdown] tags=["slide"]
# **You will be able to:**
#
# - compute a small mechanism's true ε, with a witness that anyone can check;
# - get a lower bound on ε from only a program's outputs, and say which leaks that misses;
# - verify a mechanism of your own for every ε, and say what the verdict does not cover.

# %% tags=["setup"]
import numpy as np
import sympy as sp
from scipy import stats

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson10 as figures
from pckv_lib.theory import rules
from pckv_lib.theory.symbols import d, ell, epsilon, i, v

rng = np.random.default_rng(10)

# %% [markdown]
# ## The definition is an algorithm
#
# A local mechanism $M$ is ε-LDP if $\Pr[M(x) = y] \le e^\varepsilon \Pr[M(x') = y]$ for all inputs
# $x, x'$ and all reports $y$. If there are finitely many of each, we can try them all.

# %% [markdown] tags=["definition", "slide"]
# > **Definition (true ε and witness).** The *true ε* of a local mechanism $M$ is the largest value
# > of $\ln\big(\Pr[M(x) = y] / \Pr[M(x') = y]\big)$, over inputs $x, x'$ and reports $y$. It is the
# > least ε for which $M$ is ε-LDP. A triple $(x, x', y)$ that reaches it is a *witness*. (In the
# > central model, $x$ and $x'$ must be neighbours.)

# %% [markdown] tags=["fragment"]
# We start with the library's GRR, from [lesson 3](03_grr.ipynb).

# %% tags=["library", "fragment"]
from pckv_lib.mechanisms.grr import grr

# %% [markdown]
# `pk.law` reads the probability of each report from the code. Put them in a **channel matrix**,
# with a row for each input and a column for each report. Here $\varepsilon = 1$, and there are
# $d = 4$ values.


# %%
def channel_of(mechanism):
    channel = np.zeros((4, 4))
    for x in range(4):
        for y, chance in pk.law(mechanism, x, 1, 4).items():
            channel[x, y] = chance
    return channel


channel_of(grr).round(3)

# %% [markdown]
# Within a column, the worst two inputs are those with the largest and the smallest entry. So an
# **exact audit** takes one line.


# %%
def true_epsilon(channel):
    return np.log(channel.max(axis=0) / channel.min(axis=0)).max()


print(f"GRR spends ε = {true_epsilon(channel_of(grr)):.6f}")

# %% [markdown] tags=["slide"]
# Now a faulty GRR from lesson 3. When it lies, it picks among *all* $d$ values, so its lie may be
# true. `pk.audit` finds its true ε from the channel matrix, and names the witness.


# %% tags=["fragment"]
def careless(value, epsilon, d, rng):
    p = np.exp(epsilon) / (np.exp(epsilon) + d - 1)
    return value if rng.random() < p else rng.integers(d)


pk.audit(channel_of(careless))

# %% [markdown] tags=["fragment"]
# It promised 1 and spends 1.53. We say that the audit **convicts** it: it shows that the promise is
# broken. To **acquit** is the opposite: to show that the promise is kept.

# %% [markdown]
# You need not trust the auditor. Divide the witness's two probabilities, and take the logarithm.

# %% [markdown] tags=["slide"]
# **Predict.** SUE with ε for each bit always spends twice its claim. The menu has three more faulty
# mechanisms. At a claimed ε of 0.1, do they too spend at most twice the claim? Decide, then try
# each.

# %% tags=["fragment"]
figures.claimed_and_audited("SUE with ε for each bit")

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# No. At a claimed ε of 0.1, a user who holds one key twice spends less than twice the claim. But
# the faulty GRR costs *nine times* the claim, and the faulty OUE *eleven times*. Each of those
# tells the truth with an extra probability that does not shrink with the budget.
#
# ![The faulty GRR claims 0.1, and spends
# 0.906.](attachment:answer.png "epsilon=0.1, suspect='GRR whose lie may be true'")
#
# </details>

# %% [markdown]
# Every point of the curve is an exact audit, with $d = 4$ for the oracles and two keys for the rest
# (PCKV has $\ell = 2$). On the right, the first bar may reach the dotted line but not pass it.
#
# Now try the correct mechanisms. GRR, OUE, KVUE and the optimized PCKVs lie exactly on the
# diagonal. The naive split and PrivKV lie *below* it: they add more noise than their promise
# requires. An exact audit finds waste as well as leaks.
#
# ## Auditing from samples
#
# An exact audit needs every probability. Often we cannot have them. The code may be secret, or in
# another language, or have too many reports to list.

# %% [markdown] tags=["slide"]
# Suppose that all we have is a function `sample(x, size, rng)`, which returns `size` outputs for
# the input `x`. A real-valued output almost never comes twice, so we cannot estimate its
# probability. We count **events** instead: sets $E$ of outputs, such as "the output is above 1".

# %% [markdown] tags=["slide"]
# Fix two inputs $x$ and $x'$. Let $P$ and $Q$ be the chances of an event $E$ under them. We do not
# know $P$ and $Q$. But we can run the code $N$ times on each input, and count the **hits**: the
# outputs that fall in $E$.

# %% [markdown] tags=["fragment"]
# We cannot just divide the two counts. For a mechanism that spends exactly ε, luck can push that
# ratio above $e^\varepsilon$ half of the time. So we use a value $P_\mathrm{low}$ that is very
# likely below $P$, and a value $Q_\mathrm{high}$ that is very likely above $Q$.

# %% [markdown] tags=["definition", "slide"]
# > **Definition (exact binomial limits).** An event with an unknown chance has $h$ hits in $N$
# > independent trials. Fix a small **risk** $\alpha$. The *lower limit* is the chance under which
# > $h$ or more hits have probability $\alpha/2$. The *upper limit* is the chance under which $h$ or
# > fewer hits have probability $\alpha/2$. (For $h = 0$ the lower limit is 0, and for $h = N$ the
# > upper limit is 1.)
# >
# > Each limit is on the wrong side of the true chance with probability at most $\alpha/2$. We cite
# > this fact, from Clopper and Pearson.

# %% [markdown] tags=["fragment"]
# For example, take $N = 1000$ and $\alpha = 0.01$. Then 500 hits give a lower limit of 0.459, and
# 100 hits an upper limit of 0.127. So the ratio of the chances is very likely above 3.6, though the
# counts suggest 5.

# %% [markdown] tags=["theorem", "slide"]
# > **Theorem (sampled lower bound).** Fix neighbouring inputs $x, x'$ and an event $E$ *before*
# > drawing any outputs. Let $P_\mathrm{low}$ be the lower limit from the hits under $x$, and
# > $Q_\mathrm{high}$ the upper limit from those under $x'$, at risk $\alpha$. With probability at
# > least $1 - \alpha$, the *confidence*, the true ε satisfies
# >
# > $\displaystyle \varepsilon \ge \ln(P_\mathrm{low} / Q_\mathrm{high})$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** The ratio of an event's two chances is at most $e^\varepsilon$. When both limits hold,
# their ratio is smaller still.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** Let ε be the true ε. If it is infinite, there is nothing to prove. Let the reports in
# $E$ have chances $P_i$ under $x$, and $Q_i$ under $x'$. By the definition of the true ε,
# $P_i \le e^\varepsilon Q_i$. Add them up, to get the event's chances $P$ and $Q$. (For densities,
# integrate.)
#
# $$
# \begin{aligned}
# P = \textstyle\sum_i P_i &\le \textstyle\sum_i e^\varepsilon Q_i && (1)\ \text{each report} \\
# &= e^\varepsilon Q && (2)\ \text{common factor}
# \end{aligned}
# $$

# %% [markdown] tags=["proof", "slide"]
# So the event has $P \le e^\varepsilon Q$. Suppose that both limits hold, so that
# $P_\mathrm{low} \le P$ and $Q_\mathrm{high} \ge Q$. Then
#
# $$
# \begin{aligned}
# P_\mathrm{low} &\le P && (3)\ \text{the lower limit holds} \\
# &\le e^\varepsilon Q && (4)\ \text{the bound for the event} \\
# &\le e^\varepsilon Q_\mathrm{high} && (5)\ \text{the upper limit holds}
# \end{aligned}
# $$
#
# Divide by $Q_\mathrm{high}$, which is never 0, and take logarithms, to get
# $\ln(P_\mathrm{low}/Q_\mathrm{high}) \le \varepsilon$. The event was fixed in advance, so its hits
# are binomial, and each limit fails with probability at most $\alpha/2$. The probability that one
# or both fail is at most the sum, $\alpha$. ∎

# %% [markdown]
# Here are the same lines for the checker, for an event of $r$ reports. The two limits are its
# premises: how often they hold is the cited fact.

# %%
P_, Q_ = sp.IndexedBase("P", nonnegative=True), sp.IndexedBase("Q", nonnegative=True)
reports = (i, 1, sp.Symbol("r", integer=True, positive=True))
P, Q = sp.Sum(P_[i], reports), sp.Sum(Q_[i], reports)
promise = P_[i] <= sp.exp(epsilon) * Q_[i]
summed = rules.sum_pointwise(promise, reports, given=promise)
for_event = (
    pk.Chain(P)
    .le(sp.Sum(sp.exp(epsilon) * Q_[i], reports), "each report", using=summed, name=1)
    .eq(sp.exp(epsilon) * Q, "common factor", name=2)
)
for_event

# %%
P_low, Q_high = sp.symbols("P_low Q_high", nonnegative=True)
for_limits = (
    pk.Chain(P_low, given=[P_low <= P, Q_high >= Q])
    .le(P, "the lower limit holds", name=3)
    .le(sp.exp(epsilon) * Q, "the bound for the event", using=for_event, name=4)
    .le(sp.exp(epsilon) * Q_high, "the upper limit holds", name=5)
)
for_limits

# %% [markdown] tags=["slide"]
# We audit a count that claims ε = 1, but has Laplace noise of scale 0.8 and not 1. The neighbouring
# inputs are true counts of 1 and 0. The event is "the output is above 1", and $N = 10{,}000$.


# %% tags=["fragment", "simulated"]
def lower_bound(hits, other_hits, trials, confidence=0.99):
    low = stats.binomtest(hits, trials).proportion_ci(confidence).low
    high = stats.binomtest(other_hits, trials).proportion_ci(confidence).high
    return np.log(low / high) if low > high else 0.0


def thin_noise(count, size, rng):
    return count + rng.laplace(0, 0.8, size)


hits = [int(np.sum(thin_noise(count, 10_000, rng) > 1)) for count in (1, 0)]
print(f"hits: {hits}, so ε ≥ {lower_bound(*hits, 10_000):.3f}")

# %% [markdown] tags=["fragment"]
# The bound is above 1, so we convict with 99% confidence. (The true cost is $1/0.8 = 1.25$.)

# %% [markdown]
# A good event has a large ratio and many hits. `pk.audit_sampler` finds one for you. It searches a
# first sample for the best pair of inputs and the best event. Then it measures this one event on a
# fresh sample, of 200,000 trials for each of the two inputs.

# %% tags=["simulated"]
pk.audit_sampler(thin_noise, [0, 1], rng=rng)

# %% [markdown] tags=["slide"]
# ## Break it: one sample used twice
#
# Why not choose the event and measure it on the same outputs? We try that on a correct mechanism:
# GRR with ε = 0.1 and 1,000 values. The event is all reports that came more often for input 0 than
# for input 1.

# %% [markdown] tags=["fragment"]
# **Predict.** We use exact binomial limits, at 99% confidence, with 2,000 trials for each input.
# How many of 50 audits will convict this correct mechanism?
#
# <details><summary>Answer</summary>
#
# All 50 audits convict. Each report occurs about twice, so "more often for input 0" is only luck,
# and the event adds up the random differences of a thousand reports. The theorem said *fix $E$
# before drawing the outputs*. This is the mistake of testing a model on its training data.
#
# </details>


# %%
def sampler(oracle):
    return lambda x, size, rng: oracle.perturb(np.full(size, x), rng)


innocent = sampler(pk.GRR(epsilon=0.1, d=1000))


def peeking_audit(trials):
    one, other = (np.bincount(innocent(x, trials, rng), minlength=1000) for x in (0, 1))
    event = one > other
    return lower_bound(int(one[event].sum()), int(other[event].sum()), trials)


# %% [markdown] tags=["slide"]
# We audit a correct GRR 50 times with the event chosen on the same sample, and 50 times with the
# event measured on a fresh one.

# %% tags=["fragment", "simulated"]
peeking = [peeking_audit(2000) for _ in range(50)]
honest = [pk.audit_sampler(innocent, [0, 1], 2000, rng=rng) for _ in range(50)]
bounds = {"same sample": peeking, "fresh sample": [a.epsilon_lower for a in honest]}
figures.repeated_audits(bounds, truth=0.1)

# %% [markdown]
# On a fresh sample the random differences do not repeat, and the auditor rightly finds nothing. The
# rule applies to you too. If you rerun an audit with new seeds until it convicts, it is not a 99%
# audit.
#
# ## Samples can convict, but never acquit

# %% [markdown] tags=["slide"]
# **Predict.** A noisy count with a scale 20% too small is convicted after a few thousand trials.
# Take two more faults: a scale 2% too small, and no noise at all once in 100,000 releases. Which is
# worse? Which takes more trials to find? Decide, then choose each fault and move $N$.

# %% tags=["fragment", "simulated"]
figures.growing_evidence("scale 20% too small")

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# Leaving out the noise is worse, and takes more trials. An output that is a whole number is the
# true count, so the true ε is *infinite*. Yet the audit needs a few million trials to convict. At ε
# = 1, a scale 2% too small takes a few hundred thousand.
#
# ![Simulated audits need millions of trials for a rare
# leak.](attachment:answer.png "fault='no noise once in 100,000', trials=100_000_000")
#
# </details>

# %% [markdown]
# (To reach a hundred million trials, the explorer knows the best event, and draws its hits from the
# binomial distribution.)

# %% [markdown] tags=["slide"]
# Now audit real code that has a rare fault. It is the library's Laplace mechanism, with a **slip**:
# once in 100,000 releases, the noise is left out.

# %% tags=["library"]
from pckv_lib.mechanisms.laplace import laplace


# %% tags=["fragment", "simulated"]
def slip(count, epsilon, rng, size=1, once_in=100_000):
    noisy = laplace(np.full(size, count), epsilon, 1, rng)
    return np.where(rng.random(size) < 1 / once_in, count, noisy)


missed = pk.audit_sampler(lambda x, size, rng: slip(x, 1, rng, size), [0, 1], rng=rng)
missed

# %% [markdown] tags=["fragment"]
# The bound is below 1, though the true ε is infinite. **A sampled audit can convict, but it can
# never acquit.** You may say "the audit found no leak". You may not say "the audit shows that it is
# private".

# %% [markdown] tags=["slide"]
# ## The verifier reads the code
#
# `pk.verify` draws no samples. It runs the function along **every path** that its random draws can
# take, and keeps each path's exact probability. A rare path counts like any other. Here is the
# noisy count that leaves out its noise once in 100,000 releases:

# %% tags=["fragment"]
slipped = pk.verify(slip, inputs=[0, 1])
slipped

# %% [markdown]
# Convicted, with a witness. The report `(0.0,)`, an array that holds one 0, has probability 1 in
# 100,000 from a count of 0, and probability 0 from a count of 1. Change `once_in` to `10**12` in
# `slip`: the verdict is the same, and takes no longer.

# %% [markdown] tags=["slide"]
# The verifier also keeps ε as a symbol. So it can **acquit, for every ε at once**. Here are its
# verdicts on the library's Laplace mechanism, and then on GRR.


# %% tags=["fragment"]
def neighbours(count, other):
    return abs(count - other) == 1


noisy_count = pk.verify(
    lambda count, epsilon, rng: laplace(count, epsilon, 1, rng), range(5), neighbours=neighbours
)
noisy_count

# %% tags=["fragment"]
four_values = pk.verify(lambda value, epsilon, rng: grr(value, epsilon, 4, rng), range(4))
four_values

# %% [markdown]
# These verdicts are about the two functions as they stand in this notebook. In `laplace`, write the
# scale upside down, as `epsilon / sensitivity`, and run the cells again. An audit at ε = 1 could
# not see that bug, since both scales are 1 there. The verifier finds an ε at which the promise
# fails. Then put the line back.

# %% [markdown] tags=["slide"]
# ## Verify a mechanism of your own
#
# Here is a mechanism that no lesson has proved. A user has given 1 to 5 stars, and reports a rating
# at random. Each star of distance from the truth makes a report $e^\varepsilon$ times less likely.
# Is that ε-LDP?


# %% tags=["fragment"]
def mine(stars, epsilon, rng):
    ratings = np.arange(1, 6)
    weights = np.exp(-epsilon * abs(ratings - stars))
    return rng.choice(ratings, p=weights / weights.sum())


my_verdict = pk.verify(mine, inputs=range(1, 6))
my_verdict

# %% [markdown] tags=["slide"]
# **Try it.** The star mechanism spends more than ε. In the notebook:
#
# 1. Read the witness, and mend `mine` until it is private for every ε.
# 2. Replace its body with an idea of your own. For example, report only "high" or "low". Or add
#    Laplace noise to the stars. Take every random draw from `rng`.
# 3. If your mechanism costs less than ε, it wastes accuracy. Change it until it costs exactly ε.

# %% [markdown] tags=["slide"]
# <details><summary>Answer to 1</summary>
#
# In the local model any two ratings are neighbours, and 1 and 5 are four stars apart. Their weights
# have the same sum, so the report 1 is $e^{4\varepsilon}$ times likelier from 1 than from 5. Divide
# the exponent by 4, and the verifier finds a cost of exactly ε.
#
# </details>

# %% [markdown] tags=["slide"]
# ## What the verifier cannot do
#
# **A verdict covers only the inputs and sizes that you gave.** Take a GRR whose code has a 4 where
# it should have `d`. It is private for $d = 4$, and not for $d = 5$:


# %% tags=["fragment"]
def fixed_four(value, epsilon, d, rng):
    p = np.exp(epsilon) / (np.exp(epsilon) + d - 1)
    return value if rng.random() < p else (value + rng.integers(1, 4)) % d


def private_at(size):
    return pk.verify(lambda x, epsilon, rng: fixed_four(x, epsilon, size, rng), range(size)).private


print(f"private at d = 4: {private_at(4)}; at d = 5: {private_at(5)}")

# %% [markdown]
# For every $d$ we need a proof, as in lesson 3.

# %% [markdown] tags=["slide"]
# **The verifier cannot read all code.** It refuses loops with no bound, code with too many paths,
# and draws that do not come from `rng`. A refusal is not a verdict: use a sampled audit then.


# %% [markdown] tags=["slide"]
# **The verifier treats draws as exact real numbers.** So it does not see leaks through the last
# digits of a floating-point number, or through running time.

# %% [markdown]
# It also trusts you to say which inputs are neighbours. And it finds mistakes: it is not safe
# against code that was written to deceive it.
#
# This course's exercise checks use the verifier where it can read your code, and samples where it
# cannot. The feedback says which.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# ### Exercise 10.1 (derive): From a witness to a formula
#
# With fewer keys than slots, $d < \ell$, PCKV-UE spends less than lesson 8's Theorem 2 charges:
# `pk.audit(pk.PCKVUE(1, d=2, padding=3))` finds less than 1. For the optimized allocation with
# budget ε, give the true cost as a formula in `epsilon`, `d` and `ell`.
#
# Recall that a report's probability is a factor that is the same for all inputs, times the average
# of a weight $\Psi$ over the position that is sampled. For this allocation, up to a constant,
# $\Psi = e^\varepsilon$ if the report's entry there equals the user's value $\pm 1$, and $\Psi = 1$
# if it is the opposite or 0. (A dummy's value is a fair sign.)
#
# <details><summary>Hint</summary>
#
# Run the audit and read its witness. How likely is each of its two users to sample a position where
# the report agrees with them?
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
true_cost = sp.log(d / ell * sp.exp(epsilon) + (1 - d / ell))
### END SOLUTION

# %% tags=["check"]
pk.check("10.1", true_cost)

# %% [markdown] tags=["solution"]
# **Solution.** The witness's report is $+1$ at every real key and 0 at every dummy. A user who
# holds all $d$ keys with value $+1$ samples one of them with probability $d/\ell$, for a weight of
# $e^\varepsilon$, and otherwise a dummy, for a weight of 1. A user who holds nothing always gets 1.
# So the cost is $\ln\big(1 + (d/\ell)(e^\varepsilon - 1)\big)$. At $d = \ell$ this is ε, and the
# theorem is tight again. We derived this ratio; that no other is worse is the audit's numerical
# finding.

# %% [markdown] tags=["exercise"]
# ### Exercise 10.2 (build): An exact auditor for the central model
#
# A curator releases a noisy version of a count. Row $j$ of the numpy array `channel` holds the
# probabilities of the outputs when the true count is $j$. One person changes the count by at most
# one. Write `central_epsilon(channel)`, which returns the least ε for which this mechanism is ε-DP,
# or `np.inf` if there is none. The matrix may contain zeros.
#
# <details><summary>Hint</summary>
#
# Only adjacent rows are neighbours, in both directions. Decide what the definition says when one of
# two probabilities is 0, and when both are.
#
# </details>


# %% tags=["answer"]
def central_epsilon(channel):
    ### BEGIN SOLUTION
    high = np.maximum(channel[:-1], channel[1:])
    low = np.minimum(channel[:-1], channel[1:])
    possible = high > 0
    if np.any(low[possible] == 0):
        return np.inf
    return np.log(high[possible] / low[possible]).max()
    ### END SOLUTION


# %% tags=["check"]
pk.check("10.2", central_epsilon)

# %% [markdown] tags=["solution"]
# **Solution.** For each pair of adjacent rows and each output, divide the larger probability by the
# smaller, which covers both directions. If both are 0 the inequality reads $0 \le 0$ and holds for
# every ε, so we skip that output. If only one is 0, the output rules a count out, and no ε is
# enough. Comparing *all* rows would give the cost for a group of people, not for one.

# %% [markdown] tags=["exercise"]
# ### Exercise 10.3 (find the mistake): No negative counts
#
# A count cannot be negative, so a colleague redraws the noise until the result is 0 or more:
#
# ```python
# def never_negative(count, size, epsilon, rng):
#     noisy = count + rng.laplace(0, 1 / epsilon, size)
#     while (bad := noisy < 0).any():
#         noisy[bad] = count + rng.laplace(0, 1 / epsilon, bad.sum())
#     return noisy
# ```
#
# "It is only post-processing", they say. Audit it with `pk.audit_sampler` on counts 100 and 101,
# then on 0 and 1. (Fix the budget first, with
# `lambda x, size, rng: never_negative(x, size, 1, rng)`.) Then write a version that returns `size`
# independent releases, is ε-DP, is never negative, and for a large count is unbiased and as
# accurate as plain Laplace noise.
#
# <details><summary>Hint</summary>
#
# Post-processing may look at the noisy answer and at nothing else. What does the loop look at?
#
# </details>


# %% tags=["answer"]
def never_negative(count, size, epsilon, rng):
    ### BEGIN SOLUTION
    return np.maximum(count + rng.laplace(0, 1 / epsilon, size), 0)
    ### END SOLUTION


# %% tags=["check"]
pk.check("10.3", never_negative)

# %% [markdown] tags=["solution"]
# **Solution.** The loop uses `count` again, so it is not post-processing. Redrawing divides the
# density by the chance of a non-negative result, and that chance depends on the count: $1/2$ for a
# count of 0, and $1 - e^{-\varepsilon}/2$ for a count of 1. At the output 0 the ratio becomes
# $e^\varepsilon (2 - e^{-\varepsilon}) = 2e^\varepsilon - 1$, a cost of 1.49 at ε = 1. Far from 0
# hardly anything is redrawn, so an audit of 100 and 101 finds nothing: always try the edge cases.
# Raising negative answers to 0 uses only the noisy answer, and is free.

# %% [markdown] tags=["exercise"]
# ### Exercise 10.4 (find the mistake): Produce the witness
#
# This is the sampling step of somebody's PCKV-GRR, with ε = 1, keys 0 to 3 and padding $\ell = 3$,
# so that the dummy keys are 4 to 6. The rounding and perturbation that follow it are correct.
#
# ```python
# def sample_pair(pairs, d, padding, rng):
#     slot = rng.integers(len(pairs) or padding)
#     if slot < len(pairs):
#         return pairs[slot]
#     return d + rng.integers(padding), 0
# ```
#
# Its author audited it on sets of three pairs and on the empty set, and found no leak. Convict it:
# give two legal inputs `first` and `second`, as lists of `(key, value)` pairs, and a `report`
# `(key, sign)` whose probabilities under them differ by a factor of more than $e$.
#
# <details><summary>Hint</summary>
#
# Theorem 3 needs every real key to be sampled with probability at most $1/\ell$.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
first, second, report = [(0, 1)], [], (0, 1)
### END SOLUTION

# %% tags=["check"]
pk.check("10.4", first, second, report)

# %% [markdown] tags=["solution"]
# **Solution.** The number of slots should be `max(len(pairs), padding)`. This code pads only the
# empty set, so a user with a single pair samples it every time, not one time in three. The
# optimized allocation relied on the one in three, and added less noise. Without it the ratio
# is $1 + \ell(e^\varepsilon - 1) = 6.15$, a cost of 1.817. On full sets and the empty set the code
# is right, so no number of trials on those inputs could have found the bug.

# %% [markdown] tags=["exercise"]
# ### Exercise 10.5 (design): A leak that samples miss
#
# Show that a sampled audit cannot acquit. Design a channel matrix `sneaky`, with two rows (inputs)
# and at most ten columns (reports), whose true ε is at least 5, but for which a typical audit with
# 200,000 trials at 99% confidence gives a bound between 0.9 and 1, just as an honest mechanism with
# ε = 1 would. "Typical" means that every event gets its expected number of hits; the check tries
# all events.
#
# <details><summary>Hint</summary>
#
# Start from randomized response and add a third report. Evidence needs a large ratio *and* many
# hits, but a witness needs only the ratio. Each row must still sum to 1.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
truthful, rare = np.e / (np.e + 1), 1e-7
sneaky = [
    [truthful - rare, 1 - truthful, rare],
    [1 - truthful, truthful, 0],
]
### END SOLUTION

# %% tags=["check"]
pk.check("10.5", sneaky)

# %% [markdown] tags=["solution"]
# **Solution.** The third report can only come from the first input, so the true ε is infinite. But
# it occurs once in ten million trials, and 200,000 trials most likely never contain it. All that
# the auditor sees is randomized response with ε = 1. Such a mechanism does satisfy the weaker
# $(\varepsilon, \delta)$ guarantee of lesson 5, with ε = 1 and $\delta = 10^{-7}$. Sampling cannot
# tell a tiny $\delta$ from none.

# %% [markdown] tags=["question"]
# ### Question 10.A (pen and paper, 6 marks)
#
# A mechanism claims to be ε-LDP with $\varepsilon = 1$. This is its channel matrix.
#
# | input | report A | report B | report C |
# |---|---|---|---|
# | 1 | 0.6 | 0.3 | 0.1 |
# | 2 | 0.3 | 0.3 | 0.4 |
# | 3 | 0.25 | 0.5 | 0.25 |
#
# 1. Find its true ε, and a witness. Is the claim true? (3 marks)
# 2. Every user now replaces the reports B and C by one report, "not A". Find the new true ε.
#    (2 marks)
# 3. Could merging reports ever raise the true ε? (1 mark)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. The columns' largest ratios are 2.4, $5/3$ and 4 (1 mark). The witness is inputs 2 and 1, with
#    report C (1 mark). The true ε is $\ln 4 \approx 1.39$, so the claim is false (1 mark).
# 2. The new column is 0.4, 0.7 and 0.75, with largest ratio 1.875 (1 mark). Column A is now the
#    worst, so the true ε is $\ln 2.4 \approx 0.88$ (1 mark).
# 3. No: merging is post-processing (1 mark).

# %% [markdown] tags=["question"]
# ### Question 10.B (pen and paper, 7 marks)
#
# An auditor fixes an event, and runs a program $N = 1000$ times on each of two neighbouring inputs.
# The event happens every time on the first input, and never on the second. The risk is
# $\alpha = 0.01$.
#
# 1. From the definition of the exact binomial limits, show that $P_\mathrm{low} = (\alpha/2)^{1/N}$
#    and $Q_\mathrm{high} = 1 - P_\mathrm{low}$. (3 marks)
# 2. Find the lower bound on ε. Can any audit with this $N$ and $\alpha$ convict a program that
#    claims $\varepsilon = 6$? (2 marks)
# 3. Another auditor fixes 20 events, and announces the largest of the 20 bounds. Which risk for
#    each event keeps the confidence at 99%? Give a reason. (2 marks)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. Under a chance $P$, all $N$ trials are hits with probability $P^N$ (1 mark). Under a chance
#    $Q$, none is with probability $(1 - Q)^N$ (1 mark). Set each equal to $\alpha/2$, and solve
#    (1 mark).
# 2. $P_\mathrm{low} = 0.99472$ and $Q_\mathrm{high} = 0.00528$, so $\varepsilon \ge 5.24$ (1 mark).
#    No: these are the most extreme counts, so no bound is higher (1 mark).
# 3. A risk of $0.01/20 = 0.0005$ (1 mark). The largest bound is wrong only if one of the 20 is, and
#    that has probability at most the sum of their risks (1 mark).

# %% [markdown] tags=["slide"]
# ## Summary
#
# | | examines | shows that ε is | misses |
# |---|---|---|---|
# | proof | the algorithm, at every size | at most this | bugs in the code |
# | exact audit | probabilities, at one ε | exactly this | other budgets; large domains |
# | sampled audit | outputs of any code | at least this | rare or small leaks; untried inputs |
# | verifier | all paths, at every ε | exactly this | other sizes and inputs; floating point |
#
# - A witness is evidence that anyone can check.
# - Choose the event on one sample, and measure it on another.
# - Samples can convict but never acquit. The verifier can do both, for the inputs that you list.

# %% [markdown]
# ## Going further
#
# ### A key held twice
#
# `pk.audit` also takes the library's mechanisms. Theorem 3 assumes that a user's keys are distinct.
# Does that matter? With `copies=2`, the auditor tries every set in which a key may occur twice.

# %%
pk.audit(pk.PCKVGRR(epsilon=1, d=3, padding=2), copies=2)

# %% [markdown]
# It matters: that user spends 1.49. The witness fills both slots with one key, and samples it every
# time. The proof needs that chance to be at most $1/\ell$. (The input `[]` is a user who holds
# nothing.)

# %% [markdown]
# ### Code that the verifier refuses
#
# This loop adds 1 until a coin says stop. It has no bound, so its paths cannot all be listed.


# %%
def count_up(count, epsilon, rng):
    while rng.random() < np.exp(-epsilon):
        count += 1
    return count


try:
    pk.verify(count_up, [0, 1])
except pk.ProofError as refusal:
    print(refusal)

# %% [markdown]
# ### Choosing an event
#
# **Predict.** We audit a *correct* Laplace mechanism, with the event "the output is above $t$".
# Would $t = 4$ give a higher bound than $t = 1$, since it is so unlikely for a count of 0? Decide,
# then move the threshold $t$ to 4, and on to 9.

# %%
figures.choosing_an_event()

# %% [markdown]
# <details><summary>Answer</summary>
#
# No. From the threshold $t = 1$ on, the true log-ratio is exactly ε, as lesson 2 showed. But there
# are fewer and fewer hits, so the limits widen and the bound falls. Below 1, even the true ratio is
# too small. A good event has **a large ratio and many hits**.
#
# ![Beyond t = 1 the ratio stays, but the bound falls.](attachment:answer.png "threshold=9")
#
# </details>

# %% [markdown]
# ### How rare a leak can samples find?
#
# One hit is not enough, because zero hits for the other input still allow a chance of about 5 in
# $N$. Even with a perfect event, it takes 26 hits against none to pass ε = 1:

# %%
for count in 1, 25, 26:
    print(f"{count:2} against 0: ε ≥ {lower_bound(count, 0, 200_000):.2f}")

# %% [markdown]
# The real auditor needs more, since it must also find the event. We let `slip` leave out its noise
# more and more rarely.


# %% tags=["simulated"]
def audit_slip(once_in):
    return pk.audit_sampler(lambda x, size, rng: slip(x, 1, rng, size, once_in), [0, 1], rng=rng)


for once_in in 2_000, 5_000, 10_000, 100_000:
    bound = audit_slip(once_in).epsilon_lower
    print(f"no noise once in {once_in:7,}: {200_000 // once_in:3} hits expected, ε ≥ {bound:.2f}")

# %% [markdown]
# All four have an infinite ε. Against a claim of ε = 1, the auditor reliably finds a leak with
# about **40 expected hits**, and usually misses one with 20 or fewer.
#
# Those figures were measured over 100 seeds; the kit's `docs/performance.md` has the table. Ten
# times the trials find a leak ten times as rare. A leak that is spread over many different outputs
# can be far more common and still be missed. So can a leak on an input that you did not try.
#
# ### Why an audit of PCKV can be exact
#
# For a key-value mechanism an input is a whole set of pairs, and each value may be any number in
# $[-1, 1]$. That is infinitely many inputs. But a few of them are enough.

# %% [markdown] tags=["theorem"]
# > **Lemma (extreme values).** Suppose that a mechanism uses each value $v$ in $[-1, 1]$ only by
# > rounding it to a sign: $+1$ with probability $(1 + v)/2$, and otherwise $-1$. Then every report
# > has its largest chance, and its smallest, at sets whose values are all $\pm 1$.

# %% [markdown] tags=["proof"]
# **Idea.** The chance at $v$ is a weighted average of the chances at $+1$ and $-1$.
#
# **Proof.** Fix a report, and all of a set except one value $v$. Let $A$ and $B$ be the report's
# chances when $v = +1$ and when $v = -1$. The two signs have weights $(1 + v)/2$ and $(1 - v)/2$,
# which are not negative and add up to 1. So the report's chance $R$ satisfies
#
# $$
# \begin{aligned}
# R &= \tfrac{1 + v}{2}A + \tfrac{1 - v}{2}B && (1)\ \text{the two signs} \\
# &\le \max(A, B) && (2)\ \text{an average of the two} \\
# R &\ge \min(A, B) && (3)\ \text{an average of the two}
# \end{aligned}
# $$
#
# So one of the two signs, put in place of $v$, does not lower the chance. Replace one value after
# another in this way. We reach a set of signs whose chance is at least as large. Line (3) does the
# same for the smallest chance. ∎

# %% [markdown]
# The checker reads the two weights from the library's rounding step.

# %% tags=["library"]
from pckv_lib.mechanisms.sampling import to_sign

# %%
A, B = sp.symbols("A B", nonnegative=True)
in_range = [v >= -1, v <= 1]
sign = pk.law(to_sign, v, given=in_range)
R = (1 + v) / 2 * A + (1 - v) / 2 * B
line_1 = pk.match(sign[1] * A + sign[-1] * B, R, "(1), to_sign on the value v", given=in_range)
line_2 = pk.prove(sp.Max(A, B) >= R, given=[in_range, line_1], name=2)
line_2

# %%
line_3 = pk.prove(sp.Min(A, B) <= R, given=[in_range, line_1], name=3)
line_3

# %% [markdown]
# So the audit needs only sets in which each key is absent, $+1$ or $-1$, which leaves $3^d$ inputs.
# PCKV-UE also has $3^{d + \ell}$ reports, so `pk.audit` refuses all but small domains.
#
# The audit never uses Theorem 2 or 3, so it is an independent test of both. With
# $\varepsilon_1 = \varepsilon_2 = 1$, $d = 2$ keys and padding $\ell = 3$, Theorem 2 of
# [lesson 8](08_tight_composition.ipynb) charges 1.3799. PCKV-UE spends less. (Its report has an
# entry for each of the two real keys, then for each of the three dummies.)

# %%
pk.audit(pk.PCKVUE.from_split(1, 1, d=2, padding=3))

# %% [markdown]
# The proof's worst case is a user who is *sure* to sample a real pair that agrees with the report.
# With two keys and three slots, there is no such user: even the fullest set samples a dummy a third
# of the time. The theorem is still true, since it is an upper bound.
#
# ### More faults to find by sampling
#
# Here are three faulty samplers from lessons 3 and 4. Each claims ε = 1 on $d = 4$ values. Find the
# faulty line in each before you read on.

# %%
keep, flip = np.e / (np.e + 3), 1 / (np.e + 1)


def grr_trap(x, size, rng):
    return np.where(rng.random(size) < keep, x, rng.integers(4, size=size))


def sue_trap(x, size, rng):
    return (np.arange(4) == x) ^ (rng.random((size, 4)) < flip)


def oue_trap(x, size, rng):
    bits = rng.random((size, 4)) < flip
    bits[rng.random(size) < 0.5, x] = True
    return bits


# %% [markdown]
# We audit them beside the library's own samplers. The auditor is told nothing about any of them.

# %% tags=["simulated"]
suspects = {"GRR": sampler(pk.GRR(1, 4)), "OUE": sampler(pk.OUE(1, 4))}
suspects |= {trap.__name__: trap for trap in (grr_trap, sue_trap, oue_trap)}
for name, sample in suspects.items():
    found = pk.audit_sampler(sample, range(4), rng=rng)
    w = found.witness
    evidence = f"inputs {w.input} and {w.other}: {w.event}"
    print(f"{name:9} ε ≥ {found.epsilon_lower:.2f}   {evidence}")

# %% [markdown]
# The correct samplers come out just under 1, and each faulty one just under its exact cost. That is
# 1.53 for the lie that may be true, 2 for spending ε on each of two differing bits, and 1.55 for
# the bit that is set but never cleared.
#
# Look at the events for unary encoding. From outputs alone, the auditor has found the main idea of
# lesson 4's proof: only the two inputs' own bits matter.
#
# ### Audit at several budgets, and all releases together
#
# A sampled audit tests one budget at a time. Take the Laplace scale written upside down,
# $\varepsilon/\Delta f$ for $\Delta f/\varepsilon$, on a count with sensitivity $\Delta f = 1$.


# %% tags=["simulated"]
def upside_down(budget):
    return lambda count, size, rng: count + rng.laplace(0, budget, size)


for budget in 2, 1, 0.5:
    found = pk.audit_sampler(upside_down(budget), [0, 1], rng=rng)
    print(f"claimed ε = {budget:<3}  audit: ε ≥ {found.epsilon_lower:.2f}")

# %% [markdown]
# At ε = 1 the bug has no effect, and at 2 it only wastes accuracy. The audit at ε = 0.5 convicts.
#
# The next sampler answers two counting queries, and one person affects only the first. Each answer
# has the right noise, but the same seed was used for both.


# %% tags=["simulated"]
def one_seed_twice(counts, size, rng):
    seed = rng.integers(2**32)
    answers = [c + np.random.default_rng(seed).laplace(0, 1, size) for c in counts]
    return np.column_stack(answers)


pk.audit_sampler(one_seed_twice, [(5, 5), (6, 5)], rng=rng)

# %% [markdown]
# Subtract one answer from the other, and the noise is gone. The true ε is infinite. The bound stops
# at 10.5 only because 200,000 trials can never show more: zero hits still allow a chance of about 5
# in 200,000.

# %% [markdown]
# ## Further reading
#
# - Ding, Wang, Wang, Zhang and Kifer, "Detecting Violations of Differential Privacy", CCS 2018:
#   searching for counterexamples with statistical tests.
# - Bichsel, Steffen, Bogunovic and Vechev, "DP-Sniper: Black-Box Discovery of Differential Privacy
#   Violations using Classifiers", IEEE S&P 2021: learning the event.
# - Arcolezi and Gambs, "Revealing the True Cost of Locally Differentially Private Protocols: An
#   Auditing Perspective", PETS 2024: audits in the local model.
# - Mironov, "On Significance of the Least Significant Bits for Differential Privacy", CCS 2012: how
#   floating-point Laplace noise leaks.
#
# Next: [11. Beyond PCKV](11_beyond_pckv.ipynb)
