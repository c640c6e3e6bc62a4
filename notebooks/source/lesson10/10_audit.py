# %% [markdown] tags=["slide"]
# # 10. Auditing a mechanism
#
# A colleague gives you twenty lines of code and says "this is private, with ε = 1". The proof in
# the paper is correct. The estimates look fine. **How would you find out whether the code keeps the
# promise?**
#
# A privacy bug raises no error. It often makes the results *more* accurate, so nobody complains.

# %% [markdown]
# **Time:** 75 minutes

# %% [markdown] tags=["slide"]
# **You will be able to:**
#
# - compute a small mechanism's true ε, with a witness that anyone can check;
# - get a lower bound on ε from only a program's outputs, and say which leaks that misses;
# - verify code for every ε, and say what the verdict does not cover.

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

# %% [markdown] tags=["slide"]
# > **Definition (true ε and witness).** The *true ε* of $M$ is the largest value of
# > $\ln\big(\Pr[M(x) = y] / \Pr[M(x') = y]\big)$. A triple $(x, x', y)$ that reaches it is a
# > *witness*.
#
# We start with the library's GRR, from [lesson 3](03_grr.ipynb).

# %% tags=["library", "fragment"]
from pckv_lib.mechanisms.grr import grr

# %% [markdown]
# `pk.law` reads the probability of each report from the code. Put them in a **channel matrix**,
# with a row for each input and a column for each report. Here $\varepsilon = 1$, and there are
# $d = 4$ values.


# %%
def channel_of(mechanism):
    laws = [pk.law(mechanism, x, 1, 4) for x in range(4)]
    return np.array([[law.get(y, 0) for y in range(4)] for law in laws], dtype=float)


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
# true. The library's `pk.audit` does what our line does, and also names the witness.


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
#
# `pk.audit` also takes the library's mechanisms. Theorem 3 assumes that a user's keys are distinct.
# Does that matter? With `copies=2`, the auditor tries every set in which a key may occur twice.

# %%
pk.audit(pk.PCKVGRR(epsilon=1, d=3, padding=2), copies=2)

# %% [markdown]
# It matters: that user spends 1.49. The witness fills both slots with one key, and samples it every
# time. The proof needs that chance to be at most $1/\ell$. (The input `[]` is a user who holds
# nothing.)

# %% [markdown] tags=["slide"]
# **Predict.** The menu has four faulty mechanisms, listed after GRR. Each spends more than it
# claims. Lower the claimed ε to 0.1. Does the extra cost always shrink with it?

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# No. SUE with ε for each bit, and the key held twice, cost at most about twice the claim. The other
# two cost about *nine and eleven times* the claim. Each of those tells the truth with an extra
# probability that does not shrink with the budget.
#
# </details>

# %% tags=["fragment"]
figures.claimed_and_audited("GRR")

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

# %% [markdown]
# Say that $E$ consists of $r$ reports, with chances $P_i$ under $x$ and $Q_i$ under $x'$. The
# promise for each report adds up to the same promise for $E$. (Summing term by term is one of the
# prover's trusted rules. For densities we integrate, as in lesson 2.)

# %%
P_, Q_ = sp.IndexedBase("P", positive=True), sp.IndexedBase("Q", positive=True)
reports = (i, 1, sp.Symbol("r", integer=True, positive=True))
promise = P_[i] <= sp.exp(epsilon) * Q_[i]
summed = rules.sum_pointwise(promise, reports, given=[promise])
(
    pk.Chain(sp.Sum(P_[i], reports))
    .le(sp.Sum(sp.exp(epsilon) * Q_[i], reports), "each report", using=summed)
    .eq(sp.exp(epsilon) * sp.Sum(Q_[i], reports), "common factor")
)

# %% [markdown] tags=["fragment"]
# Write $P = \Pr[M(x) \in E]$ and $Q = \Pr[M(x') \in E]$. One event with $P > e^\varepsilon Q$
# convicts. We do not know $P$ and $Q$. But we can run the code $N$ times on each input, and count
# the **hits**: the outputs that fall in $E$.

# %% [markdown] tags=["slide"]
# We cannot just divide the two counts. For a mechanism that spends exactly ε, chance can push that
# ratio above $e^\varepsilon$ half of the time. So we use a value $P_\text{low}$ that is below $P$,
# and a value $Q_\text{high}$ that is above $Q$.

# %% tags=["fragment"]
P, Q, P_low, Q_high = sp.symbols("P Q P_low Q_high", positive=True)
facts = [P_low <= P, Q_high >= Q, sp.exp(epsilon) * Q >= P]
(
    pk.Chain(sp.log(P_low / Q_high), given=facts)
    .le(sp.log(P / Q_high), "P is at least its lower limit")
    .le(sp.log(P / Q), "Q is at most its upper limit")
    .le(epsilon, "the promise, for this event")
)

# %% [markdown] tags=["slide"]
# Samples never make us certain, so we accept a small risk $\alpha$ of being wrong. The number of
# hits is binomial. Take for $P_\text{low}$ the chance under which so many hits, or more, have
# probability only $\alpha/2$. Choose $Q_\text{high}$ in the same way, for so few hits or fewer.

# %% [markdown]
# These are the *exact binomial limits* of Clopper and Pearson. We cite the fact that each fails
# with probability at most $\alpha/2$. The chain needs both, so the risk is at most $\alpha$.

# %% [markdown] tags=["fragment"]
# > **Theorem (sampled lower bound).** Fix $x$, $x'$ and $E$ *before* drawing the outputs. With
# > probability at least $1 - \alpha$, the *confidence*, the true ε is at least
# > $\ln(P_\text{low} / Q_\text{high})$.

# %% [markdown] tags=["slide"]
# We try it on a count that claims ε = 1, but has Laplace noise of scale 0.8 and not 1. The two
# inputs must be neighbours: here, true counts of 1 and 0.


# %% tags=["fragment"]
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

# %% [markdown] tags=["slide"]
# **Predict.** We chose the event "the output is above 1". Would "above 4" give a higher bound,
# since it is so unlikely for a count of 0? Decide, then move the threshold $t$ to 4, and on to 9.
# The explorer shows a *correct* Laplace mechanism.

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# No. From $t = 1$ on, the true log-ratio is exactly ε, as lesson 2 showed. But there are fewer and
# fewer hits, so the limits widen and the bound falls. Below 1, even the true ratio is too small. A
# good event has **a large ratio and many hits**.
#
# </details>

# %% tags=["fragment"]
figures.choosing_an_event()

# %% [markdown]
# `pk.audit_sampler` finds a good event for you. It searches a first sample for the best pair of
# inputs and the best event. Then it measures this one event on a fresh sample, of 200,000 trials
# for each of the two inputs.

# %%
pk.audit_sampler(thin_noise, [0, 1], rng=rng)

# %% [markdown] tags=["slide"]
# ## Break it: one sample used twice
#
# Why not choose the event and measure it on the same outputs? We try that on a correct mechanism:
# GRR with ε = 0.1 and 1,000 values. The event is all reports that came more often for input 0 than
# for input 1.

# %% [markdown] tags=["fragment"]
# **Predict.** We use the same limits, at 99% confidence. How many of 50 audits will convict this
# correct mechanism?
#
# <details><summary>Answer</summary>
#
# All 50. Each report occurs about twice, so "more often for input 0" is only chance, and the event
# adds up the chance differences of a thousand reports. The theorem said *fix $E$ before drawing the
# outputs*. This is the mistake of testing a model on its training data.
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


# %% tags=["slide"]
peeking = [peeking_audit(2000) for _ in range(50)]
honest = [pk.audit_sampler(innocent, [0, 1], 2000, rng=rng) for _ in range(50)]
bounds = {"same sample": peeking, "fresh sample": [a.epsilon_lower for a in honest]}
figures.repeated_audits(bounds, truth=0.1)

# %% [markdown]
# On a fresh sample the chance differences do not repeat, and the auditor rightly finds nothing. The
# rule applies to you too. If you rerun an audit with new seeds until it convicts, it is not a 99%
# audit.
#
# ## Samples can convict, but never acquit

# %% [markdown] tags=["slide"]
# **Predict.** Here are three faults in a noisy count: a scale 20% too small, a scale 2% too small,
# and no noise at all once in 100,000 releases. Which is the worst? Which takes the most trials to
# find? Decide, then choose each fault and move $N$.

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# The last, for both questions. An output that is a whole number is the true count, so the true ε is
# *infinite*. Yet the audit needs a few million trials to convict. At ε = 1, the 20% fault takes a
# few thousand, and the 2% fault a few hundred thousand.
#
# </details>

# %% tags=["fragment"]
figures.growing_evidence()

# %% [markdown]
# (To reach a hundred million trials, the explorer knows the best event, and draws its hits from the
# binomial distribution.)
#
# How rare a leak can samples find? One hit is not enough, because zero hits for the other input
# still allow a chance of about 5 in $N$. Even with a perfect event, it takes 26 hits against none
# to pass ε = 1:

# %%
for count in 1, 25, 26:
    print(f"{count:2} against 0: ε ≥ {lower_bound(count, 0, 200_000):.2f}")

# %% [markdown] tags=["slide"]
# The real auditor needs more, since it must also find the event. We test it on the library's
# Laplace mechanism, with a **slip**: once in a while, the noise is left out.

# %% tags=["library"]
from pckv_lib.mechanisms.laplace import laplace


# %% tags=["fragment"]
def slip(count, epsilon, rng, size=1, once_in=100_000):
    noisy = laplace(np.full(size, count), epsilon, 1, rng)
    return np.where(rng.random(size) < 1 / once_in, count, noisy)


def audit_slip(once_in):
    return pk.audit_sampler(lambda x, size, rng: slip(x, 1, rng, size, once_in), [0, 1], rng=rng)


for once_in in 2_000, 5_000, 10_000, 100_000:
    bound = audit_slip(once_in).epsilon_lower
    print(f"no noise once in {once_in:7,}: {200_000 // once_in:3} hits expected, ε ≥ {bound:.2f}")

# %% [markdown] tags=["fragment"]
# All four have an infinite ε. Against a claim of ε = 1, the auditor reliably finds a leak with
# about **40 expected hits**, and misses one with 20 or fewer. With 200,000 trials, it finds once in
# 5,000 and misses once in 10,000.

# %% [markdown]
# (At once in 10,000 the search chose the rare event, and the fresh sample had too few hits. So that
# bound is low.)
#
# Those limits were measured over 100 seeds; the kit's `docs/auditing.md` has the table. Ten times
# the trials find a leak ten times as rare. A leak that is spread over many different outputs can be
# far more common and still be missed. So can a leak on an input that you did not try.

# %% [markdown] tags=["fragment"]
# **A sampled audit can convict, but it can never acquit.** You may say "the audit found no leak".
# You may not say "the audit shows that it is private".

# %% [markdown] tags=["slide"]
# ## The verifier reads the code
#
# `pk.verify` draws no samples. It runs the function along **every path** that its random draws can
# take, and keeps each path's exact probability. A rare path counts like any other. Here is the slip
# that sampling missed:

# %% tags=["fragment"]
slipped = pk.verify(slip, inputs=[0, 1])
slipped

# %% [markdown]
# Convicted, with a witness. The report `(0,)`, an array that holds one 0, has probability 1 in
# 100,000 from a count of 0, and probability 0 from a count of 1. Change `once_in` to `10**12` in
# `slip`: the verdict is the same, and takes no longer.

# %% [markdown] tags=["slide"]
# The verifier also keeps ε as a symbol. So it can **acquit, for every ε at once**. Here is the same
# Laplace code without the slip, and then GRR.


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
# ## What the verifier cannot do
#
# **A verdict covers only the inputs and sizes that you gave.** This GRR has a 4 where it should
# have `d`. It is private for $d = 4$, and not for $d = 5$:


# %% tags=["fragment"]
def fixed_four(value, epsilon, d, rng):
    p = np.exp(epsilon) / (np.exp(epsilon) + d - 1)
    return value if rng.random() < p else (value + rng.integers(1, 4)) % d


def private_at(size):
    return pk.verify(lambda x, epsilon, rng: fixed_four(x, epsilon, size, rng), range(size)).private


print(f"private at d = 4: {private_at(4)}; at d = 5: {private_at(5)}")

# %% [markdown]
# For every $d$ we need a proof, as in lesson 3.

# %% [markdown] tags=["fragment"]
# **It cannot read all code.** It refuses normal noise, loops with no bound, and code with too many
# paths. A refusal is not a verdict.


# %%
def normal_noise(count, epsilon, rng):
    return count + rng.normal(0, 1 / epsilon)


try:
    pk.verify(normal_noise, [0, 1])
except pk.ProofError as refusal:
    print(refusal)

# %% [markdown] tags=["fragment"]
# **It treats draws as exact real numbers.** So it does not see leaks through the last digits of a
# floating-point number, or through running time.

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
# With fewer keys than slots, $d < \ell$, PCKV-UE spends less than Theorem 2 charges:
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
# ### Why an audit of PCKV can be exact
#
# For a key-value mechanism an input is a whole set of pairs, and each value $v$ may be any number
# in $[-1, 1]$. That is infinitely many inputs. But the mechanism first rounds $v$, to $+1$ with
# probability $(1 + v)/2$.
#
# Hold the rest of the set fixed. Let $A$ and $B$ be the chances of some report when $v = +1$ and
# when $v = -1$. For any other $v$ the chance is a weighted average of the two, and so lies between
# them.

# %%
A, B = sp.symbols("A B", positive=True)
blend = (1 + v) / 2 * A + (1 - v) / 2 * B
between = sp.And(sp.Min(A, B) <= blend, blend <= sp.Max(A, B))
pk.prove(between, given=[v >= -1, v <= 1])

# %% [markdown]
# Apply this to one value after another. The largest and the smallest chance of every report occur
# at sets whose values are all $\pm 1$. Each key is then absent, $+1$ or $-1$, which leaves $3^d$
# inputs. PCKV-UE also has $3^{d + \ell}$ reports, so `pk.audit` refuses all but small domains.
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

# %%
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


# %%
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


# %%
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
