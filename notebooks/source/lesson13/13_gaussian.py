# %% [markdown] tags=["slide"]
# # 13. δ and Gaussian noise
#
# Lesson 2 showed that Laplace noise needs the L1 norm. If one person can change 100 counts, that
# norm is 100, but the ordinary distance, the L2 norm, is only 10. Is there a noise that pays for
# 10 and not for 100? And what must we give up to use it?

# %% [markdown] tags=["slide"]
# **Time:** 75 minutes. This elective needs lessons [2](02_laplace_proof.ipynb) and
# [5](05_composition.ipynb).
#
# **You will be able to:**
#
# - say what $\delta$ permits;
# - derive the privacy loss of Gaussian noise, and its exact $\delta$;
# - read a privacy promise as a limit on the best attacker;
# - say when L2 beats L1, and add up the cost of many releases.

# %% tags=["setup"]
import numpy as np
import sympy as sp
from scipy.optimize import brentq
from scipy.stats import norm
from sympy import Eq, Integral, Sum, exp, log, oo

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson13 as figures
from pckv_lib.theory import rules
from pckv_lib.theory.symbols import Delta_f, d, delta, epsilon, epsilon_1, i, x, y

sigma, mu = sp.symbols("sigma mu", positive=True)
t, z = sp.symbols("t z", real=True)
line = (y, -oo, oo)

# %% [markdown] tags=["slide"]
# ## What δ permits
#
# > **Definition (approximate differential privacy).** A mechanism $M$ is
# > $(\varepsilon, \delta)$-DP if, for all neighbours $D, D'$ and every set $S$ of outputs,
# >
# > $\Pr[M(D) \in S] \le e^\varepsilon \Pr[M(D') \in S] + \delta$.

# %% [markdown] tags=["slide"]
# You met this in lesson 5. Here are two mechanisms for one secret bit. Each row holds the
# probabilities of the outputs, for one value of the secret. `coin` tells the truth 3 times in 4.
# `leak` usually says nothing, but one time in 20 it publishes the secret.

# %% tags=["fragment"]
coin = [[0.75, 0.25], [0.25, 0.75]]  # outputs: no, yes
leak = [[0.05, 0.95, 0], [0, 0.95, 0.05]]  # outputs: no, nothing, yes

for budget in (0.5, 1, 2, 10):
    of_coin, of_leak = pk.audit(coin).delta(budget), pk.audit(leak).delta(budget)
    print(f"ε = {budget:<4} least δ: coin {of_coin:.3f}, leak {of_leak:.3f}")

# %% [markdown]
# Check one by hand. At $\varepsilon = 1$, the coin's true answer may have probability
# $e \times 0.25 = 0.680$. It has 0.75, so the **excess** is 0.070. The least $\delta$ adds up the
# excesses of all outputs.

# %% [markdown] tags=["fragment"]
# At $\varepsilon = 1$, `leak` has the smaller $\delta$. Yet it exposes one person in 20 completely,
# and `coin` exposes nobody. **One pair $(\varepsilon, \delta)$ permits a total failure with
# probability $\delta$.** So we keep $\delta$ far below $1/n$ for $n$ people. The whole curve
# $\delta(\varepsilon)$ says more: it falls to 0 for `coin`, and never falls for `leak`.

# %% [markdown]
# Which kind is Gaussian noise? We will find its whole curve.

# %% [markdown] tags=["slide"]
# ## The code and its density
#
# The **Gaussian mechanism** adds normal noise with standard deviation $\sigma$. This is the
# library's own function.

# %% tags=["library", "fragment"]
from pckv_lib.mechanisms.gaussian import gaussian

# %% [markdown] tags=["fragment"]
# `pk.law` reads from it the density of an output $y$, when the true answer is $x$. (sympy writes
# the usual factor $1/\sqrt{2\pi}$ as $\sqrt2/(2\sqrt\pi)$.)

# %% tags=["fragment"]
density = pk.law(gaussian, x, sigma).density(y)
density

# %% [markdown] tags=["slide"]
# ## The privacy loss
#
# Suppose that one person moves a count by 1, and $\sigma = 4$. The two densities are then a quarter
# of a standard deviation apart. We call this number $\mu$: it is the **shift divided by $\sigma$**.
# (In lesson 2, $\mu$ was a centre.)

# %% [markdown] tags=["fragment"]
# Say that the true answer on table $D'$ is 0. The output then has a density $Q$ with centre 0 on
# $D'$, and a density $P$ with centre $\mu\sigma$ on $D$. As in lesson 2, the **privacy loss** at an
# output $y$ is $L = \ln\big(P(y)/Q(y)\big)$.

# %% tags=["fragment"]
P, Q = density.subs(x, mu * sigma), density.subs(x, 0)
loss = (
    pk.Chain(log(P / Q))
    .eq((y**2 - (y - mu * sigma) ** 2) / (2 * sigma**2), "the constants cancel")
    .eq(mu * y / sigma - mu**2 / 2, "the squares of y cancel")
)
loss

# %% [markdown] tags=["slide"]
# The loss is a straight line in $y$, so it has no upper bound. **Gaussian noise is not
# $\varepsilon$-DP for any $\varepsilon$.** But a large loss needs a large $y$, which is rare. How
# rare? We find the mean and variance of the loss, when the table is $D$.

# %% tags=["fragment"]
L = loss.last
pk.Chain(Integral(L * P, line)).eq(mu**2 / 2, "the mean of y is μσ")

# %% tags=["fragment"]
pk.Chain(Integral((L - mu**2 / 2) ** 2 * P, line)).eq(mu**2, "the variance of y is σ²")

# %% [markdown] tags=["slide"]
# A normal variable stays normal when we scale and shift it. So the loss is normal, with mean
# $\mu^2/2$ and standard deviation $\mu$. Privacy depends on $\mu$ alone.

# %% [markdown] tags=["fragment"]
# In the picture, the outputs right of the dotted line have $P > e^\varepsilon Q$. The grey part of
# their probability is $e^\varepsilon Q$, which is allowed. The orange part is the excess, $\delta$.

# %% [markdown] tags=["slide"]
# **Predict.** At $\mu = 1$ and $\varepsilon = 1$, $\delta$ is 0.127. At $\varepsilon = 4$, will it
# be about 4 times smaller, 30 times smaller, 3,000 times smaller, or exactly 0? Decide first, then
# raise ε.

# %% tags=["fragment"]
figures.loss_and_delta()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# It is about 3,000 times smaller: 0.000047. A normal tail falls very fast, but never reaches 0. So
# Gaussian noise is much more like `coin` than like `leak`. No output exposes a person completely.
#
# </details>

# %% [markdown]
# - **Return to ε = 1.** Compare the two numbers at the end of the caption. Why is $\delta$ smaller?
# - **Move μ to 0.5.** That is twice the noise. What happens to $\delta$?

# %% [markdown] tags=["slide"]
# ## The exact δ
#
# Write $\Phi(t)$ for the probability that a standard normal variable is below $t$.
#
# > **Theorem (Balle and Wang).** Let $\mu$ be the largest shift between neighbours, divided by
# > $\sigma$. The least $\delta$ for which Gaussian noise is $(\varepsilon, \delta)$-DP is
# >
# > $\delta = \Phi(\mu/2 - \varepsilon/\mu) - e^\varepsilon\,\Phi(-\mu/2 - \varepsilon/\mu)$.

# %% [markdown] tags=["slide"]
# ### Step 1: find the worst set
#
# We want the set $S$ with the largest $\Pr[M(D) \in S] - e^\varepsilon \Pr[M(D') \in S]$. Each
# output in $S$ adds its excess, $P - e^\varepsilon Q$. Since $P = e^L Q$, the excess is positive
# exactly when $L > \varepsilon$. The loss rises with $y$, and passes $\varepsilon$ at a **cut**.

# %% tags=["fragment"]
excess = pk.Chain(P - exp(epsilon) * Q).eq((exp(L) - exp(epsilon)) * Q).last
cut = sigma * (epsilon / mu + mu / 2)
pk.Chain(L.subs(y, cut)).eq(epsilon, "the loss at the cut")

# %% [markdown] tags=["slide"]
# Let $1_S$ be 1 at outputs in $S$, and 0 elsewhere. We must bound the integral of $1_S$ times the
# excess. We split it at the cut. Below the cut, no set gains anything.

# %% tags=["fragment"]
in_S = sp.Function("1_S", nonnegative=True)(y)
below, above = (y, -oo, cut), (y, cut, oo)
negative = rules.integrate_pointwise(in_S * excess <= 0, below)
lower_part = pk.Chain(Integral(in_S * excess, below)).le(0, using=negative)
lower_part

# %% [markdown] tags=["slide"]
# ### Step 2: add up the excess
#
# Above the cut, the best that $S$ can do is to hold every output. The last line is the theorem's
# formula, with each $\Phi$ written as an integral.


# %% tags=["slide", "tall"]
def Phi(t):
    return Integral(exp(-(z**2) / 2), (z, -oo, t)) / sp.sqrt(2 * sp.pi)


formula = Phi(mu / 2 - epsilon / mu) - exp(epsilon) * Phi(-mu / 2 - epsilon / mu)
positive = rules.integrate_pointwise(in_S * excess <= excess, above, given=in_S <= 1)
upper_part = (
    pk.Chain(Integral(in_S * excess, above))
    .le(Integral(excess, above), using=positive)
    .eq(formula, "two normal tails")
)
upper_part

# %% [markdown] tags=["slide"]
# The two parts together are at most the formula. Both inequalities are equalities when $S$ is the
# set above the cut, so no smaller $\delta$ works for these two tables. Exchanging $D$ and $D'$ only
# mirrors the picture, and gives the same $\delta$.

# %% [markdown]
# **Try it.** In `gaussian`, halve the noise: `rng.normal(0, sigma / 2, ...)`. Run the cells again
# from there. Which line is refused first? Then put it back.

# %% [markdown] tags=["slide"]
# ### Step 3: the largest shift is the worst
#
# Other neighbours have a smaller shift, and so a smaller $\mu$. They need less $\delta$, because
# the formula rises with $\mu$. ∎

# %% tags=["fragment"]
slope = exp(-((mu / 2 - epsilon / mu) ** 2) / 2) / sp.sqrt(2 * sp.pi)
rises = pk.Chain(sp.Derivative(formula, mu)).eq(slope, "two terms cancel").gt(0)
rises

# %% [markdown]
# ### The least noise
#
# More noise means a smaller $\mu$, and so a smaller $\delta$. We can therefore search for the
# $\sigma$ that gives exactly the $\delta$ that we want. Here is the formula in numpy, and the
# search for a count at $\varepsilon = 1$ and $\delta = 10^{-5}$.


# %% tags=["setup"]
def least_delta(epsilon, mu):
    above_cut_on_D, on_other = norm.cdf(mu / 2 - epsilon / mu), norm.cdf(-mu / 2 - epsilon / mu)
    return above_cut_on_D - np.exp(epsilon) * on_other


# %%
print(f"σ = {brentq(lambda sigma: least_delta(1, 1 / sigma) - 1e-5, 0.1, 100):.4f}")

# %% [markdown]
# `pk.Gaussian` does the same search, and keeps the result as `.scale`.

# %%
pk.Gaussian(epsilon=1, delta=1e-5, sensitivity=1)

# %% [markdown] tags=["slide"]
# ## The best attacker
#
# An attacker sees the output, and tests whether the table is $D$ (with you) or $D'$ (without you).
#
# > **Definition (ROC curve).** The **true positive rate**, TPR, is the chance that a test says
# > "$D$" on $D$. The **false positive rate**, FPR, is the chance that it says "$D$" on $D'$. The
# > **ROC curve** (receiver operating characteristic) gives the best TPR for each FPR.

# %% [markdown] tags=["fragment"]
# Let $S$ be the outputs at which the test says "$D$". The definition of privacy then reads
# $\text{TPR} \le e^\varepsilon\,\text{FPR} + \delta$.

# %% [markdown] tags=["fragment"]
# So $(\varepsilon, \delta)$ is a straight line that no attacker can cross, with slope
# $e^\varepsilon$ and starting height $\delta$. The answer "$D'$" gives a second line in the same
# way: $1 - \text{FPR} \le e^\varepsilon (1 - \text{TPR}) + \delta$.

# %% [markdown]
# Against Gaussian noise, the best test says "$D$" when $y$ is above some threshold $t\sigma$. The
# reason is that of step 1, and *Going further* proves it. Here is that test's TPR.

# %%
pk.Chain(Integral(P, (y, t * sigma, oo))).eq(Phi(mu - t), "put z = μ − y/σ")

# %% [markdown]
# Its FPR is the same with $\mu = 0$, that is, $\Phi(-t)$. We remove $t$, and have the ROC curve:
#
# $$\text{TPR} = \Phi\big(\Phi^{-1}(\text{FPR}) + \mu\big).$$

# %% [markdown] tags=["slide"]
# **Predict.** At $\varepsilon = 1$ and $\delta = 10^{-5}$, the bound allows a TPR of 27% at an FPR
# of 10%. We use the least Gaussian noise. Does the best attacker reach 27%, about 25%, or about
# 15%? Decide first, then lower δ.

# %% tags=["fragment"]
figures.best_attacker()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# About 15%. The curve touches the first line at just one point, an FPR of 0.000056. That test is
# the worst set of step 1. Most other tests do much worse than the bound allows.
#
# </details>

# %% [markdown]
# Each pair $(\varepsilon, \delta(\varepsilon))$ is one line that touches the curve. The single
# number $\mu$ describes all of them.
#
# ### Check it against a simulation
#
# We run `gaussian` 100,000 times on each of two tables, with true answers 1 and 0 and $\sigma = 1$.
# Then we try 13 thresholds.

# %%
rng = np.random.default_rng(13)
with_you, without = (gaussian(np.full((100_000, 1), answer), 1, rng) for answer in (1, 0))
thresholds = np.linspace(-2.5, 3.5, 13)
fpr, tpr = (without > thresholds).mean(axis=0), (with_you > thresholds).mean(axis=0)

# %%
figures.measured_roc(fpr, tpr, mu=1)

# %% [markdown]
# The points lie on the curve. The same rates give a numerical check of the theorem, since $\delta$
# is the largest value of $\text{TPR} - e^\varepsilon\,\text{FPR}$.

# %%
print(f"δ at ε = 1: measured {max(tpr - np.e * fpr):.3f}, formula {least_delta(1, 1):.3f}")

# %% [markdown] tags=["slide"]
# ## Many coordinates: why L2
#
# Now the answer has $d$ numbers, and one person shifts it by $(\Delta_1, \dots, \Delta_d)$. The
# noises are independent, so the densities multiply, and the losses add.

# %% [markdown]
# Code can only run with a number for $d$, so we first compare that sum with the code at $d = 2$.

# %%
Y, Delta = sp.IndexedBase("y", real=True), sp.IndexedBase("Delta", real=True)
coordinates = (i, 1, d)
each = log(density.subs({y: Y[i], x: Delta[i]}) / density.subs({y: Y[i], x: 0}))

shifted, centred = (
    pk.law(gaussian, np.array(answer), sigma).density(Y[1], Y[2])
    for answer in ([Delta[1], Delta[2]], [0, 0])
)
pk.prove(Eq(log(shifted / centred), Sum(each, (i, 1, 2)))).proved

# %% [markdown]
# Here is the loss for every $d$.

# %% tags=["fragment"]
term = Delta[i] * Y[i] / sigma**2 - Delta[i] ** 2 / (2 * sigma**2)
along, squares = Sum(Delta[i] * Y[i], coordinates), Sum(Delta[i] ** 2, coordinates)
total_loss = (
    pk.Chain(Sum(each, coordinates))
    .eq(Sum(term, coordinates), using=rules.sum_pointwise(Eq(each, term), coordinates))
    .eq(along / sigma**2 - squares / (2 * sigma**2), "two sums")
)
total_loss

# %% [markdown] tags=["slide"]
# The sum of squares is $\|\Delta\|_2^2$: the L2 norm has appeared by itself. The output enters only
# through one number, $u = \sum_i \Delta_i y_i / \|\Delta\|_2$, its position along the shift. With
# $\mu = \|\Delta\|_2/\sigma$, the loss is $\mu u/\sigma - \mu^2/2$. That is our old line, with $u$
# in place of $y$.

# %% [markdown] tags=["fragment"]
# We now use a fact that we **cite and do not prove**: a sum of independent normal variables is
# normal, and their means and variances add. So $u$ is normal with standard deviation $\sigma$. Its
# centre is 0 on $D'$, and $\mu\sigma$ on $D$. We are back in one dimension.

# %% [markdown] tags=["slide"]
# > **Theorem (Gaussian mechanism).** Let $\|f(D) - f(D')\|_2 \le \Delta f$ for all neighbours: here
# > $\Delta f$ is the **L2 sensitivity**. Add independent Gaussian noise to each coordinate. Then
# > the formula for $\delta(\varepsilon)$ and the ROC curve hold with $\mu = \Delta f/\sigma$, for
# > every $d$.

# %% [markdown] tags=["slide"]
# **Predict.** One person can add 1 to each of $d$ counts. Take $\varepsilon = 1$ and
# $\delta = 10^{-5}$. For two counts, Laplace noise is smaller. From which $d$ is Gaussian noise
# smaller: 7, 50 or 500? Decide first, then raise d.

# %% tags=["fragment"]
figures.two_noises()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# From $d = 7$. The standard deviations are $1.41\,d$ for Laplace and $3.73\sqrt d$ for Gaussian
# noise. At $d = 100$ they are 141 and 37.
#
# </details>

# %% [markdown]
# - **Move d to 100, and δ to $10^{-10}$.** Where do the lines cross now?
# - **Return to $10^{-5}$, and choose "one count".** This is a histogram. Both norms are 1, so
#   Laplace noise is smaller at every $d$. What matters is how many counts *one person* changes.

# %% [markdown] tags=["slide"]
# ### May the sensitivity use another norm?
#
# This was lesson 2's question. The answer is yes, **if the noise has the same shape as the norm**.
#
# | norm | density of the noise $y$, up to a constant | promise | variance of each count |
# |---|---|---|---|
# | L1 | $\exp(-\varepsilon \Vert y\Vert_1/\Delta f)$: Laplace | $\varepsilon$ | $2d^2$ |
# | L2 | $\exp(-\varepsilon \Vert y\Vert_2/\Delta f)$ | $\varepsilon$ | $d(d + 1)$ |
# | L2 | $\exp(-\Vert y\Vert_2^2/(2\sigma^2))$: Gaussian | $(\varepsilon, \delta)$ | $13.9\,d$ |

# %% [markdown]
# The last column is for the $d$ counts above, at $\varepsilon = 1$ and $\delta = 10^{-5}$. The
# second row works for *any* norm, with $\delta = 0$; *Going further* proves it. But its coordinates
# are not independent, and its variance still grows like $d^2$. The large gain, from $d^2$ to $d$,
# comes from allowing a $\delta$.

# %% [markdown] tags=["slide"]
# ## Many releases
#
# Making $k$ releases is the same as making one release with $k$ times as many coordinates. Squared
# L2 norms add, so
#
# $$\mu^2 = \mu_1^2 + \dots + \mu_k^2.$$
#
# For $k$ equal releases, $\mu$ grows by $\sqrt k$. This is exact if one person can cause the
# largest shift in all the releases together. Otherwise it is an upper bound.

# %% [markdown]
# The releases may have different $\sigma$: divide each by its own $\sigma$ first. Our argument is
# for queries that are fixed in advance. Dong, Roth and Su prove the same when each query depends on
# earlier answers; we cite that.

# %% [markdown] tags=["fragment"]
# Many papers give $\rho = \mu^2/2$, the mean loss, because it simply adds up. It is the budget of
# **zero-concentrated DP** (zCDP). A short formula turns it into a valid $\varepsilon$, as *Going
# further* proves: $\varepsilon = \rho + 2\sqrt{\rho \ln(1/\delta)}$.


# %%
def exact_epsilon(mu, delta):
    return brentq(lambda epsilon: least_delta(epsilon, mu) - delta, 0, 100)


def zcdp_epsilon(rho, delta):
    return rho + 2 * np.sqrt(rho * np.log(1 / delta))


# %% [markdown] tags=["slide"]
# Release a count 100 times with $\sigma = 10$. Each release has $\mu = 0.1$, so together they have
# $\mu = 1$. We allow $\delta = 10^{-5}$ in all. The first line below is the simple method: give
# each release $\delta/100$, and add up their $\varepsilon$.

# %% tags=["fragment"]
print(f"adding up ε: {100 * exact_epsilon(0.1, 1e-7):5.2f}")
print(f"adding up ρ: {zcdp_epsilon(100 * 0.1**2 / 2, 1e-5):5.2f}")
print(f"exact:       {exact_epsilon(np.sqrt(100) * 0.1, 1e-5):5.2f}")

# %% [markdown] tags=["fragment"]
# The noise is the same in all three lines. Only the accounting differs. So add up $\mu^2$ or
# $\rho$, and convert to $(\varepsilon, \delta)$ once, at the end.

# %% [markdown] tags=["slide"]
# ## A real use: the 2020 US Census
#
# The Census counts each person in many tables, at six levels from the nation down to the block. It
# added a whole-number form of Gaussian noise, and kept its budget in zCDP. Its published settings
# for the data on persons, which is used to draw voting districts, give $\rho = (542/339)^2$ and
# $\delta = 10^{-10}$. The tables for blocks get 165/4099 of that $\rho$.

# %% [markdown]
# We treat the noise as ordinary Gaussian noise, so our $\mu$ and TPR are approximations. Sharper
# formulas than our short one give a somewhat smaller $\varepsilon$, so some published values are
# below ours.

# %% tags=["fragment"]
for tables, share in [("all tables", 1), ("block tables", 165 / 4099)]:
    rho = share * (542 / 339) ** 2
    print(f"{tables}: ρ = {rho:.2f}, ε = {zcdp_epsilon(rho, 1e-10):.1f} by the short formula,")
    best = norm.cdf(norm.ppf(0.01) + np.sqrt(2 * rho))
    print(f"    μ = {np.sqrt(2 * rho):.2f}, best TPR {best:.0%} at an FPR of 1%")

# %% [markdown]
# With $\varepsilon = 17.9$, the line $\text{TPR} \le e^\varepsilon\,\text{FPR} + \delta$ says
# nothing at an FPR of 1%, because $e^{17.9}$ is about 60 million. The ROC curve says more. An
# attacker who knows every other record, and must decide between two versions of yours, has a TPR of
# at most about 47%. That is a real limit, but not a strong one.
#
# Now let the two versions differ only in your block, inside one area of the next level. Only the
# tables for blocks then change, and the limit is about 3%.
#
# Some numbers, such as each state's population, were published with no noise. The promise does not
# cover them.

# %% [markdown] tags=["slide"]
# ## Break it: the textbook σ
#
# Many books and programs use $\sigma = \Delta f\sqrt{2\ln(1.25/\delta)}\,/\,\varepsilon$. It was
# proved only for $\varepsilon < 1$, and that condition is easy to forget. We ask it for
# $\delta = 10^{-5}$, and compute the $\delta$ that it really gives.

# %% tags=["fragment"]
for budget in (0.1, 1, 10, 20):
    textbook, least = np.sqrt(2 * np.log(1.25 / 1e-5)) / budget, pk.Gaussian(budget, 1e-5).scale
    true = least_delta(budget, 1 / textbook)
    print(f"ε = {budget:<4} σ = {textbook:6.3f} (least {least:6.3f}), true δ = {true:.1e}")

# %% [markdown] tags=["slide"]
# At $\varepsilon = 0.1$ it adds 58% more noise than is needed. At $\varepsilon = 10$ it adds too
# little, and **the promise is false**. The textbook $\sigma$ falls like $1/\varepsilon$. But the
# mean loss $\mu^2/2$ then grows like $\varepsilon^2$, and in the end it passes $\varepsilon$.

# %% [markdown] tags=["fragment"]
# We can show the failure without our formula. Take true answers 1 and 0, and let $S$ be the outputs
# above 2.85, which is near the cut.

# %% tags=["fragment"]
textbook = np.sqrt(2 * np.log(1.25 / 1e-5)) / 10
on_D, on_other = norm.sf(2.85, 1, textbook), norm.sf(2.85, 0, textbook)
print(f"Pr[M(D) in S] = {on_D:.1e}, but (10, 1e-5) allows {np.exp(10) * on_other + 1e-5:.1e}")

# %% [markdown]
# A simulation would hardly find this. On $D'$, that set has a probability of about 2 in a billion.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# ### Exercise 13.1 (derive): The curve of a coin
#
# Randomized response with budget $\varepsilon_1$ tells the truth about one bit with probability
# $e^{\varepsilon_1}/(e^{\varepsilon_1} + 1)$. You want to claim a smaller $\varepsilon$ for it.
# What is the least $\delta$? Give a sympy formula in `epsilon_1` and `epsilon`, for
# $\varepsilon < \varepsilon_1$.
#
# <details><summary>Hint</summary>
#
# There are two outputs. Which one has an excess? With $e^{\varepsilon_1} = 3$ and
# $\varepsilon = 1$, you should get the 0.070 of `coin`.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
coin_delta = (exp(epsilon_1) - exp(epsilon)) / (exp(epsilon_1) + 1)
### END SOLUTION

# %% tags=["check"]
pk.check("13.1", coin_delta)

# %% [markdown] tags=["solution"]
# **Solution.** Let $p$ be the chance of the truth. Only the true answer has an excess, which is
# $p - e^\varepsilon(1 - p)$. The other output is below its allowance, so the worst set leaves it
# out. The curve reaches 0 at $\varepsilon = \varepsilon_1$.

# %% [markdown] tags=["exercise"]
# ### Exercise 13.2 (build): Many counts, again
#
# As in exercise 2.4, `totals` holds $d$ counts, and one person may add 1 to any number of them.
# Return `size` independent releases, one in each row. Each must be $(\varepsilon, \delta)$-DP, with
# the least Gaussian noise. You may use `least_delta` or `pk.Gaussian`.
#
# <details><summary>Hint</summary>
#
# What is the L2 norm of the worst shift? `rng.normal` takes a standard deviation, not a variance.
#
# </details>


# %% tags=["answer"]
def release_totals(totals, epsilon, delta, size, rng):
    ### BEGIN SOLUTION
    d = len(totals)
    sigma = pk.Gaussian(epsilon, delta, sensitivity=np.sqrt(d)).scale
    return totals + rng.normal(0, sigma, (size, d))
    ### END SOLUTION


# %% tags=["check"]
pk.check("13.2", release_totals)

# %% [markdown] tags=["solution"]
# **Solution.** The worst shift is $(1, \dots, 1)$, with L2 norm $\sqrt d$. As with Laplace noise,
# each coordinate needs a draw of its own.

# %% [markdown] tags=["exercise"]
# ### Exercise 13.3 (find the mistake): "Except with probability δ"
#
# Some notes say: "$(\varepsilon, \delta)$-DP means that the privacy loss is at most $\varepsilon$,
# except with probability $\delta$." Test this on `pk.Gaussian(1, 1e-5)`. For the worst neighbours,
# what is the probability on $D$ that the loss is above 1? Give a number, correct to 1%.
#
# <details><summary>Hint</summary>
#
# Find $\mu$ from `.scale`. You know the distribution of the loss, and `norm.sf(a, mean, deviation)`
# is the probability above `a`.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
apart = 1 / pk.Gaussian(1, 1e-5).scale
chance = norm.sf(1, apart**2 / 2, apart)
### END SOLUTION

# %% tags=["check"]
pk.check("13.3", chance)

# %% [markdown] tags=["solution"]
# **Solution.** It is 0.00016, which is 16 times $\delta$. The notes count the whole tail, but
# $\delta$ is only the orange part of it. The other direction is true: if the loss is above
# $\varepsilon$ with probability at most $\delta$, then the mechanism is $(\varepsilon, \delta)$-DP.

# %% [markdown] tags=["exercise"]
# ### Exercise 13.4 (derive): The best guess against any mechanism
#
# The table is $D$ or $D'$, each with probability $1/2$. You know only that the mechanism is
# $(\varepsilon, \delta)$-DP. What is the highest chance that an attacker can have of guessing the
# table? Give a sympy formula in `epsilon` and `delta`.
#
# <details><summary>Hint</summary>
#
# The chance is $(\text{TPR} + 1 - \text{FPR})/2$. Add the two inequalities that bound the ROC
# curve.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
best_guess = (exp(epsilon) + delta) / (exp(epsilon) + 1)
### END SOLUTION

# %% tags=["check"]
pk.check("13.4", best_guess)

# %% [markdown] tags=["solution"]
# **Solution.** Call the chance $c$. The two inequalities add up to
# $2c \le e^\varepsilon(2 - 2c) + 2\delta$, so $c \le (e^\varepsilon + \delta)/(e^\varepsilon + 1)$.
# This is the corner of the bound. One mechanism reaches it: publish the secret with probability
# $\delta$, and otherwise use randomized response.

# %% [markdown] tags=["exercise"]
# ### Exercise 13.5 (design): A year of reports
#
# Every month for 12 months, you release a head count and a total of earnings. One person shifts
# each month's pair by up to $(1, 80)$. The count gets Gaussian noise with $\sigma = 30$. Choose
# $\sigma$ for the total, so that the whole year is $(1, 10^{-5})$-DP. Be at most 1% above the least
# $\sigma$ that works.
#
# <details><summary>Hint</summary>
#
# Which $\mu$ may the whole year have? There are 24 releases, and their $\mu^2$ add.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
each_month = 1 / pk.Gaussian(1, 1e-5).variance / 12  # its share of μ²
sigma_total = 80 / np.sqrt(each_month - 1 / 30**2)
### END SOLUTION

# %% tags=["check"]
pk.check("13.5", sigma_total)

# %% [markdown] tags=["solution"]
# **Solution.** The year may have $\mu^2 = 1/3.7306^2 = 0.07185$, which is 0.005988 a month. The
# count uses $1/30^2 = 0.001111$. That leaves $(80/\sigma)^2 = 0.004877$, so $\sigma$ is about
# 1,146.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - $\delta$ is the probability in excess of the bound $e^\varepsilon$. It permits a total failure,
#   so it must be tiny.
# - Gaussian noise is described by $\mu = \Delta f/\sigma$, with $\Delta f$ in the L2 norm. Its loss
#   is normal, with mean $\mu^2/2$ and standard deviation $\mu$.
# - Each $(\varepsilon, \delta)$ is a line above the best attacker's ROC curve.
# - Over many releases, $\mu^2$ adds. Gaussian noise wins when one person changes many numbers.
# - The textbook $\sigma$ is too large at small $\varepsilon$, and not private at large
#   $\varepsilon$.

# %% [markdown]
# ## Going further
#
# ### No test beats a threshold
#
# Let $K$ be the ratio $P/Q$ at the threshold $t\sigma$. Then $P - KQ$ is positive above the
# threshold, and negative below it, as in step 1.

# %%
from pckv_lib.theory.symbols import delta, epsilon  # again: your answers may have used these names

sigma, mu = sp.symbols("sigma mu", positive=True)
K = exp(L.subs(y, t * sigma))
gain = (exp(L) - K) * Q  # this is P − K·Q
pk.prove(in_S * gain <= 0, given=y <= t * sigma)

# %%
pk.prove(in_S * gain <= gain, given=[y >= t * sigma, in_S <= 1])

# %% [markdown]
# Integrate each over its range, and add them. The left becomes $\text{TPR} - K \cdot \text{FPR}$
# for any test, and the right becomes the same for the threshold test. So a test whose FPR is no
# higher cannot have a higher TPR. We assumed only that $1_S$ is between 0 and 1, so this also
# covers tests that toss coins. Statisticians call this the Neyman–Pearson lemma.
#
# ### From ρ to ε
#
# The least $\delta$ is at most $\Pr[L > \varepsilon]$. For any $\lambda > 0$, Markov's inequality,
# which we cite, bounds that probability by the mean of $e^{\lambda(L - \varepsilon)}$. We compute
# this mean.

# %%
lam, rho = sp.symbols("lambda rho", positive=True)
markov = exp(lam * (lam + 1) * rho - lam * epsilon)
pk.Chain(Integral(exp(lam * (L - epsilon)) * P, line), given=Eq(rho, mu**2 / 2)).eq(
    markov, "complete the square"
)

# %% [markdown]
# For $\varepsilon > \rho$, the best choice is $\lambda = (\varepsilon - \rho)/(2\rho)$. With the
# short formula for $\varepsilon$, the bound is then exactly $\delta$.

# %%
short = rho + 2 * sp.sqrt(rho * log(1 / delta))
(
    pk.Chain(markov.subs(lam, (epsilon - rho) / (2 * rho)), given=[delta < 1, Eq(epsilon, short)])
    .eq(exp(-((epsilon - rho) ** 2) / (4 * rho)), "collect the terms")
    .eq(delta, "the short formula")
)

# %% [markdown]
# zCDP is *defined* by such a bound on the mean of $e^{\lambda L}$. So the short formula also holds
# for other noise that meets the bound, such as that of the Census.
#
# ### Any norm, with δ = 0
#
# Take any norm, measure $\Delta f$ in it, and draw noise $y$ with density proportional to
# $\exp(-\varepsilon\|y\|/\Delta f)$. This is the **K-norm mechanism** of Hardt and Talwar. Let an
# output be at distance $r$ from $f(D)$, and $r'$ from $f(D')$. Every norm obeys the triangle
# inequality, so $r' \le r + \Delta f$. Lesson 2's proof needs nothing more.

# %%
r, r_other = sp.symbols("r r'", nonnegative=True)
ratio = exp(-epsilon * r / Delta_f) / exp(-epsilon * r_other / Delta_f)
pk.Chain(ratio, given=r_other <= r + Delta_f).le(exp(epsilon), "triangle inequality")

# %% [markdown]
# How large is this noise for L2? A sphere of radius $r$ has an area proportional to $r^{d-1}$. So
# the length of the noise has a Gamma distribution, with shape $d$ and scale $\Delta f/\varepsilon$.
# Its mean square is $d(d + 1)(\Delta f/\varepsilon)^2$, a standard fact that we cite. The $d$
# coordinates share that equally. With $\Delta f = \sqrt d$ and $\varepsilon = 1$, each gets the
# $d(d + 1)$ of the table.
#
# ## Further reading
#
# - B. Balle and Y.-X. Wang, "Improving the Gaussian Mechanism for Differential Privacy", ICML 2018:
#   the exact $\delta$, and the least $\sigma$.
# - J. Dong, A. Roth and W. Su, "Gaussian Differential Privacy", arXiv 1905.02383: privacy as a
#   curve of tests, and its composition.
# - M. Hardt and K. Talwar, "On the Geometry of Differential Privacy", 2009.
# - "The 2020 Census Disclosure Avoidance System TopDown Algorithm", *Harvard Data Science Review*
#   (2022). Our settings are from the Census Bureau's
#   [production code](https://github.com/uscensusbureau/DAS_2020_Redistricting_Production_Code), in
#   `person_default.ini`, `person_US.ini` and `prod_default.ini`.
#
# The other elective is [12. Hashing](12_hashing.ipynb).
