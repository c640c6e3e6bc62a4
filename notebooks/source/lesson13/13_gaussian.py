# %% [markdown] tags=["slide"]
# # 13. δ and Gaussian noise
#
# Lesson 2 showed that Laplace noise needs the L1 norm. If one person can change 100 counts, that
# norm is 100, but the ordinary distance, the L2 norm, is only 10. Is there a noise that pays for
# 10 and not for 100? And what must we give up to use it?

# %% [markdown] tags=["slide"]
# **Time:** 75 minutes, without *Going further*. This elective needs lessons
# [2](02_laplace_proof.ipynb) and [5](05_composition.ipynb).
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
from IPython.display import display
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

# %% [markdown] tags=["definition", "slide"]
# ## What δ permits
#
# > **Definition (approximate differential privacy).** A mechanism $M$ is
# > $(\varepsilon, \delta)$-DP if, for all neighbours $D, D'$ and every set $S$ of outputs,
# >
# > $\Pr[M(D) \in S] \le e^\varepsilon \Pr[M(D') \in S] + \delta$.

# %% [markdown] tags=["slide"]
# You met $\delta$ in lesson 5. Here are two mechanisms for one secret bit. `coin` tells the truth 3
# times in 4. `leak` usually says nothing, but one time in 20 it publishes the secret.

# %% tags=["fragment"]
# Each row holds the probabilities of the outputs, for one value of the secret.
coin = [[0.75, 0.25], [0.25, 0.75]]  # outputs: no, yes
leak = [[0.05, 0.95, 0], [0, 0.95, 0.05]]  # outputs: no, nothing, yes

for budget in (0.5, 1, 2, 10):
    of_coin, of_leak = pk.audit(coin).delta(budget), pk.audit(leak).delta(budget)
    print(f"ε = {budget:<4} least δ: coin {of_coin:.3f}, leak {of_leak:.3f}")

# %% [markdown]
# Check one by hand. The coin says "yes" with probability 0.25 for one secret. So $\varepsilon = 1$
# allows $e \times 0.25 = 0.680$ for the other. It has 0.75, so the **excess** is 0.070. The least
# $\delta$ adds up the excesses that are positive.

# %% [markdown] tags=["fragment"]
# At $\varepsilon = 1$, `leak` has a smaller $\delta$ than `coin`. Yet it exposes one person in 20
# completely, and `coin` exposes nobody. **One pair $(\varepsilon, \delta)$ permits a total failure
# with probability $\delta$.** Of $n$ people, about $n\delta$ could be exposed, so we keep $\delta$
# far below $1/n$. The whole curve $\delta(\varepsilon)$ says more: it falls to 0 for `coin`, and
# never falls for `leak`.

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

# %% [markdown] tags=["theorem", "fragment"]
# > **Lemma (Gaussian privacy loss).** Add normal noise with standard deviation $\sigma$ to the true
# > answer, which is $\mu\sigma > 0$ on table $D$ and 0 on $D'$. Let $P$ and $Q$ be the output's
# > densities on $D$ and $D'$. The privacy loss $L = \ln\big(P(y)/Q(y)\big)$ equals
# > $\mu y/\sigma - \mu^2/2$. On $D$ it is normal, with mean $\mu^2/2$ and standard deviation $\mu$.

# %% [markdown] tags=["proof", "slide"]
# **Idea.** The two exponents hold the same $y^2$, which cancels and leaves a straight line.
#
# **Proof.** With the constant $c = 1/(\sigma\sqrt{2\pi})$, the densities are
#
# $$
# \begin{aligned}
# P(y) &= c\,e^{-(y - \mu\sigma)^2/(2\sigma^2)} \\
# Q(y) &= c\,e^{-y^2/(2\sigma^2)} && (1)
# \end{aligned}
# $$
#
# The logarithm of their ratio is
#
# $$
# \begin{aligned}
# L &= \big(y^2 - (y - \mu\sigma)^2\big)/(2\sigma^2) && (2)\ \text{the constants cancel} \\
# &= \mu y/\sigma - \mu^2/2 && (3)\ \text{the squares of y cancel}
# \end{aligned}
# $$

# %% [markdown] tags=["proof", "slide"]
# On $D$, the output $y$ is normal, with mean $\mu\sigma$ and variance $\sigma^2$. A normal variable
# stays normal when we scale and shift it, so $L = \mu y/\sigma - \mu^2/2$ is normal.
#
# $$
# \begin{aligned}
# \mathrm{E}[L] &= \mu^2 - \mu^2/2 = \mu^2/2 && (4)\ \text{the mean of y is μσ} \\
# \mathrm{Var}[L] &= (\mu/\sigma)^2\sigma^2 = \mu^2 && (5)\ \text{the variance of y is σ²}
# \end{aligned}
# $$
#
# So its standard deviation is $\mu$. ∎

# %% [markdown]
# Now the same lines by machine. Line (1) compares the formula with the code, for any true answer
# $x$.

# %%
written = exp(-((y - x) ** 2) / (2 * sigma**2)) / (sigma * sp.sqrt(2 * sp.pi))
line_1 = pk.match(density, written, "(1), gaussian on the answer x")
P, Q = written.subs(x, mu * sigma), written.subs(x, 0)
loss = (
    pk.Chain(log(P / Q), given=line_1)
    .eq((y**2 - (y - mu * sigma) ** 2) / (2 * sigma**2), "the constants cancel", name=2)
    .eq(mu * y / sigma - mu**2 / 2, "the squares of y cancel", name=3)
)
loss

# %%
L = loss.last
mean = pk.Chain(Integral(L * P, line), given=line_1).eq(mu**2 / 2, "the mean of y is μσ", name=4)
variance = pk.Chain(Integral((L - mean.last) ** 2 * P, line), given=line_1)
variance = variance.eq(mu**2, "the variance of y is σ²", name=5)
display(mean, variance)

# %% [markdown] tags=["slide"]
# The loss is a straight line in $y$, so it has no upper bound. **Gaussian noise is not
# $\varepsilon$-DP for any $\varepsilon$.** But a large loss needs a large $y$, which is rare.

# %% [markdown] tags=["fragment"]
# Outputs whose loss is above $\varepsilon$ have $P > e^\varepsilon Q$. A part $e^\varepsilon Q$ of
# their probability is allowed. The rest is the excess, and its total is $\delta$.

# %% [markdown]
# The explorer shows the allowed part in grey, and the excess in orange.

# %% [markdown] tags=["slide"]
# **Predict.** At $\mu = 1$ and $\varepsilon = 1$, $\delta$ is 0.127. At $\varepsilon = 4$, will it
# be about 4 times smaller, 30 times smaller, 3,000 times smaller, or exactly 0? Decide first, then
# raise ε.

# %% tags=["fragment"]
figures.loss_and_delta()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# At $\varepsilon = 4$, $\delta$ is about 3,000 times smaller: 0.000047. A normal tail falls very
# fast, but never reaches 0. So Gaussian noise is much more like `coin` than like `leak`. No output
# exposes a person completely.
#
# ![At ε = 4, almost none of the loss is above ε.](attachment:answer.png "epsilon=4")
#
# </details>

# %% [markdown]
# - **Return to ε = 1.** Compare the two numbers at the end of the caption. Why is $\delta$ smaller?
# - **Move μ to 0.5.** That is twice the noise. What happens to $\delta$?

# %% [markdown] tags=["theorem", "slide"]
# ## The exact δ
#
# > **Theorem (the exact δ, by Balle and Wang).** Add normal noise with standard deviation $\sigma$
# > to one number. Let $\mu$ be its largest shift between neighbours, divided by $\sigma$. Write
# > $\Phi(t)$ for the probability that a standard normal variable is below $t$. The least $\delta$
# > for which the release is $(\varepsilon, \delta)$-DP is
# >
# > $\displaystyle \delta = \Phi(a) - e^\varepsilon\,\Phi(a - \mu)$, where
# > $a = \mu/2 - \varepsilon/\mu$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** The worst set holds exactly the outputs whose loss is above $\varepsilon$. It is a tail,
# so both its probabilities are values of $\Phi$.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** Take the neighbours with the largest shift. Moving both true answers together changes
# no $\delta$, so let them be $\mu\sigma$ and 0, with output densities $P$ and $Q$. By the
# definition, a set $S$ needs a $\delta$ of at least $\int_S (P - e^\varepsilon Q)$. Call
# $P - e^\varepsilon Q$ the **excess** of an output. By the lemma, the loss is
# $L = \mu y/\sigma - \mu^2/2$. It rises with $y$, and equals $\varepsilon$ at the **cut**
# $y_0 = \sigma(\varepsilon/\mu + \mu/2)$.
#
# $$
# \begin{aligned}
# P - e^\varepsilon Q &= (e^L - e^\varepsilon)\,Q && (1)\ \text{definition of the loss}
# \end{aligned}
# $$
#
# So the excess is negative below the cut, and positive above it. Exchanging the tables needs the
# same $\delta$, because $y \mapsto \mu\sigma - y$ exchanges $P$ and $Q$.

# %% [markdown] tags=["proof", "slide"]
# Let $1_S$ be 1 at outputs in $S$ and 0 elsewhere, and let $X = P - e^\varepsilon Q$ be the excess.
# Split its integral over $S$ at the cut $y_0$. With $a = \mu/2 - \varepsilon/\mu$, the cut is $a$
# standard deviations below the centre of $P$, and $a - \mu$ below that of $Q$. (A negative number
# means above.) By symmetry, a standard normal variable is above $-a$ with probability $\Phi(a)$.
#
# $$
# \begin{aligned}
# \textstyle\int_{-\infty}^{y_0} 1_S\,X &\le 0 && (2)\ \text{the excess is negative} \\
# \textstyle\int_{y_0}^\infty 1_S\,X &\le \textstyle\int_{y_0}^\infty X
# && (3)\ \text{the excess is positive} \\
# &= \Phi(a) - e^\varepsilon\Phi(a - \mu) && (4)\ \text{two normal tails}
# \end{aligned}
# $$
#
# Add the two parts: no set needs more than line (4), and the set above the cut needs exactly that.

# %% [markdown] tags=["proof", "slide"]
# Other neighbours have no larger shift, so it remains to show that
# $\delta = \Phi(a) - e^\varepsilon\Phi(a - \mu)$ rises with $\mu$. Write
# $\varphi(t) = e^{-t^2/2}/\sqrt{2\pi}$ for the slope of $\Phi$, and $a'$ for the derivative of $a$
# in $\mu$. Expanding the square gives $\varphi(a - \mu) = \varphi(a)\,e^{a\mu - \mu^2/2}$, and that
# exponent is $-\varepsilon$. So $e^\varepsilon\varphi(a - \mu) = \varphi(a)$. By the chain rule,
#
# $$
# \begin{aligned}
# d\delta/d\mu &= \varphi(a)\,a' - e^\varepsilon\varphi(a - \mu)\,(a' - 1) \\
# &= \varphi(a)\,a' - \varphi(a)\,(a' - 1) \\
# &= \varphi(a) && (5)\ \text{two terms cancel} \\
# &> 0 && (6)\ \text{a density is positive}
# \end{aligned}
# $$
#
# So the largest shift needs the largest $\delta$. ∎

# %% [markdown]
# ### The same proof, by machine
#
# Lines (1) and (2) deal with the outputs below the cut. The checker takes one rule on trust:
# integrating both sides keeps an inequality.

# %%
excess = (exp(L) - exp(epsilon)) * Q
factored = pk.Chain(P - exp(epsilon) * Q, given=line_1).eq(excess, "definition of the loss", name=1)

in_S = sp.Function("1_S", nonnegative=True)(y)
cut = sigma * (epsilon / mu + mu / 2)
below, above = (y, -oo, cut), (y, cut, oo)
negative = rules.integrate_pointwise(in_S * excess <= 0, below)
lower_part = pk.Chain(Integral(in_S * excess, below), given=line_1)
lower_part = lower_part.le(0, "the excess is negative", using=negative, name=2)
lower_part

# %% [markdown]
# Lines (3) and (4) deal with those above it. Each $\Phi$ is written as an integral.


# %%
def Phi(t):
    return Integral(exp(-(z**2) / 2), (z, -oo, t)) / sp.sqrt(2 * sp.pi)


a = mu / 2 - epsilon / mu
formula = Phi(a) - exp(epsilon) * Phi(a - mu)
positive = rules.integrate_pointwise(in_S * excess <= excess, above, given=in_S <= 1)
upper_part = (
    pk.Chain(Integral(in_S * excess, above), given=line_1)
    .le(Integral(excess, above), "the excess is positive", using=positive, name=3)
    .eq(formula, "two normal tails", name=4)
)
upper_part

# %% [markdown]
# Lines (5) and (6) show that the largest shift is the worst.

# %%
rises = (
    pk.Chain(sp.Derivative(formula, mu), given=line_1)
    .eq(exp(-(a**2) / 2) / sp.sqrt(2 * sp.pi), "two terms cancel", name=5)
    .gt(0, "a density is positive", name=6)
)
rises

# %% [markdown]
# **Try it.** In `gaussian`, halve the noise: `rng.normal(0, sigma / 2, ...)`. Run the cells again
# from there. Which line is refused first, and what happens to the later ones? Then undo the change,
# and run them again.

# %% [markdown]
# ### The least noise
#
# More noise means a smaller $\mu$, and so a smaller $\delta$. We can therefore search for the
# $\sigma$ that gives exactly the $\delta$ that we want. Here is the formula in numpy, and the
# search for a count at $\varepsilon = 1$ and $\delta = 10^{-5}$. `pk.Gaussian` does the same
# search, and keeps the result as `.scale`.


# %% tags=["setup"]
def least_delta(epsilon, mu):
    above_cut_on_D, on_other = norm.cdf(mu / 2 - epsilon / mu), norm.cdf(-mu / 2 - epsilon / mu)
    return above_cut_on_D - np.exp(epsilon) * on_other


# %%
print(f"σ = {brentq(lambda sigma: least_delta(1, 1 / sigma) - 1e-5, 0.1, 100):.4f}")
print(f"σ = {pk.Gaussian(epsilon=1, delta=1e-5, sensitivity=1).scale:.4f} in the library")

# %% [markdown] tags=["definition", "slide"]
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

# %% [markdown] tags=["slide"]
# The bound $\text{TPR} \le e^\varepsilon\,\text{FPR} + \delta$ is a straight line that no attacker
# can cross, with slope $e^\varepsilon$ and starting height $\delta$. Exchange the tables, and take
# the outputs at which the test says "$D'$", to get a second line:
# $1 - \text{FPR} \le e^\varepsilon (1 - \text{TPR}) + \delta$.

# %% [markdown] tags=["fragment"]
# Against Gaussian noise, the best test says "$D$" when $y$ is above some threshold $t\sigma$, as
# *Going further* proves. Its FPR is $\Phi(-t)$, and its TPR is $\Phi(\mu - t)$. So
# $-t = \Phi^{-1}(\mathrm{FPR})$, where $\Phi^{-1}$ is the inverse function, and the ROC curve is
#
# $$\mathrm{TPR} = \Phi\big(\Phi^{-1}(\mathrm{FPR}) + \mu\big).$$

# %% [markdown] tags=["slide"]
# **Predict.** At $\varepsilon = 1$ and $\delta = 10^{-5}$, the bound allows a TPR of 27% at an FPR
# of 10%. We use the least Gaussian noise. Does the best attacker reach 27%, about 25%, or about
# 15%? Decide first, then lower δ.

# %% tags=["fragment"]
figures.best_attacker()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# The best attacker reaches about 15%. The ROC curve touches the bound's first line at just one
# point, an FPR of 0.000056. That test is the worst set in the proof of the exact $\delta$. Most
# other tests do much worse than the bound allows.
#
# ![At δ = 0.00001, most tests are far below the bound.](attachment:answer.png "delta=1e-5")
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
with_you = gaussian(np.ones((100_000, 1)), 1, rng)
without = gaussian(np.zeros((100_000, 1)), 1, rng)
thresholds = np.linspace(-2.5, 3.5, 13)
fpr, tpr = (without > thresholds).mean(axis=0), (with_you > thresholds).mean(axis=0)

# %% tags=["simulated"]
figures.measured_roc(fpr, tpr, mu=1)

# %% [markdown]
# The points lie on the curve. The same rates give a numerical check of the theorem, since $\delta$
# is the largest value of $\text{TPR} - e^\varepsilon\,\text{FPR}$.

# %% tags=["simulated"]
print(f"δ at ε = 1: measured {max(tpr - np.e * fpr):.3f}, formula {least_delta(1, 1):.3f}")

# %% [markdown] tags=["slide"]
# ## Many coordinates: why L2
#
# Let one person shift two counts by 3 and 4. Independent Gaussian noise looks the same in every
# direction. So we may turn the axes until the shift lies along one of them. It is then a shift of
# one number by $\sqrt{3^2 + 4^2} = 5$, which is the L2 norm.

# %% [markdown] tags=["fragment"]
# The same holds for $d$ numbers, as *Going further* proves. Let $\Delta f$ be the **L2
# sensitivity**: the largest L2 norm of a shift between neighbours. Then the exact $\delta$ and the
# ROC curve hold with $\mu = \Delta f/\sigma$.

# %% [markdown] tags=["fragment"]
# One person can add 1 to each of $d$ counts. At $\varepsilon = 1$ and $\delta = 10^{-5}$, the
# standard deviation is $1.41\,d$ for Laplace noise, and $3.73\sqrt d$ for Gaussian noise. So
# Gaussian noise is smaller from $d = 7$.

# %% [markdown] tags=["slide"]
# **Predict.** With 100 counts, Gaussian noise wins if one person changes every count. In a
# histogram, a person changes only one count. Which noise is smaller then?

# %% tags=["fragment"]
figures.two_noises(d=100)

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# Laplace noise is smaller, at every $d$. Both norms of the shift are 1, so the standard deviations
# stay at 1.41 and 3.73. What matters is how many counts *one person* changes.
#
# ![For a histogram, both lines are level.](attachment:answer.png "d=100, changed='one count'")
#
# </details>

# %% [markdown]
# Choose "every count" again, and move δ to $10^{-10}$. Where do the lines cross now?
#
# So the sensitivity may use another norm, as lesson 2 asked, **if the noise has the same shape as
# the norm**. *Going further* compares three choices.

# %% [markdown] tags=["slide"]
# ## Many releases
#
# Making $k$ releases is the same as making one release with $k$ times as many coordinates. Let
# release $j$ have $\mu_j$: its L2 sensitivity divided by its $\sigma$. Squared L2 norms add, so
#
# $$\mu^2 = \mu_1^2 + \dots + \mu_k^2.$$
#
# For $k$ equal releases, $\mu$ is multiplied by $\sqrt k$. This is exact if one person can cause
# the largest shift in all the releases together. Otherwise it is an upper bound.

# %% [markdown]
# The releases may have different $\sigma$: divide each by its own $\sigma$ first. Our argument is
# for queries that are fixed in advance. Dong, Roth and Su prove the same when each query depends on
# earlier answers; we cite that.


# %%
def exact_epsilon(mu, delta):
    return brentq(lambda epsilon: least_delta(epsilon, mu) - delta, 0, 100)


# %% [markdown] tags=["slide"]
# Release a count 100 times with $\sigma = 10$. Each release has $\mu = 0.1$, so together they have
# $\mu = 1$. We allow $\delta = 10^{-5}$ in all. The simple method is to give
# each release $\delta/100$, and add up their $\varepsilon$.

# %% tags=["fragment"]
print(f"adding up ε:  {100 * exact_epsilon(0.1, 1e-7):5.2f}")
print(f"adding up μ²: {exact_epsilon(np.sqrt(100) * 0.1, 1e-5):5.2f}")

# %% [markdown] tags=["fragment"]
# The noise is the same in both methods. Only the accounting differs. So add up $\mu^2$, and convert
# to $(\varepsilon, \delta)$ once, at the end.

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
# At $\varepsilon = 0.1$ the textbook $\sigma$ adds 58% more noise than is needed. At
# $\varepsilon = 10$ it adds too little, and **the promise is false**. The textbook $\sigma$ falls
# like $1/\varepsilon$. But the mean loss $\mu^2/2$ then grows like $\varepsilon^2$, and in the end
# it passes $\varepsilon$.

# %% [markdown] tags=["slide"]
# `pk.verify` reaches the same verdict from the code alone. We give it a count with the textbook
# $\sigma$, on the true answers 0 and 1, and claim $\varepsilon = 10$ and $\delta = 10^{-5}$.


# %% tags=["fragment"]
def textbook_count(count, epsilon, rng):
    sigma = np.sqrt(2 * np.log(1.25 / 1e-5)) / epsilon
    return gaussian(count, sigma, rng)


verdict = pk.verify(textbook_count, [0, 1], epsilon=10, delta=1e-5)
verdict

# %% [markdown]
# A simulation would hardly find this. The worst set is a far tail, and on one of the two tables its
# probability is about 2 in a billion.
#
# **Try it.** Verify the claim at $\varepsilon = 1$. Then find the largest whole $\varepsilon$ at
# which the textbook $\sigma$ keeps its promise.
#
# <details><summary>Answer</summary>
#
# The promise holds at $\varepsilon = 1$, and up to $\varepsilon = 8$. It fails at 9.
#
# </details>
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

# %% [markdown] tags=["question"]
# ### Question 13.A (pen and paper, 6 marks)
#
# A count has sensitivity 1. We add an integer drawn uniformly from $1, \dots, m$, where $m \ge 2$.
#
# 1. For the true counts 0 and 1, find the excess $P - e^\varepsilon Q$ of every output. Deduce the
#    least $\delta$ for each $\varepsilon \ge 0$. (4 marks)
# 2. With $m = 1{,}000$ the release is $(0, 0.001)$-DP. Say what can go wrong, and why Gaussian
#    noise with the same $\delta$ does not have this fault. (2 marks)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. $P$ is $1/m$ on $1, \dots, m$, and $Q$ is $1/m$ on $2, \dots, m + 1$ (1 mark). The output 1 has
#    excess $1/m$ (1 mark). The outputs $2, \dots, m$ have $(1 - e^\varepsilon)/m \le 0$, and
#    $m + 1$ has $-e^\varepsilon/m$ (1 mark). The worst set is $\{1\}$, and the other order is its
#    mirror image, so $\delta = 1/m$ for every $\varepsilon$ (1 mark).
# 2. One time in 1,000, the output is impossible on the other table, and so reveals the count with
#    certainty (1 mark). Gaussian densities are positive everywhere, so the loss is always finite (1
#    mark).

# %% [markdown] tags=["question"]
# ### Question 13.B (pen and paper, 6 marks)
#
# One person can add 1 to each of 9 counts. The counts are released 4 times, and each gets fresh
# Gaussian noise with $\sigma = 3$ every time. Use $\Phi(-1) = 0.1587$ and $\Phi(-2) = 0.0228$.
#
# 1. Find $\mu$ for all the releases together. (2 marks)
# 2. Find the probability that the privacy loss is above 2, and the least $\delta$ at
#    $\varepsilon = 2$. (3 marks)
# 3. What is the best attacker's TPR at an FPR of 2.28%? (1 mark)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. One release has L2 sensitivity $\sqrt 9 = 3$, so its $\mu$ is 1 (1 mark). Squares add, so
#    together $\mu = \sqrt 4 = 2$ (1 mark).
# 2. The loss is normal with mean $\mu^2/2 = 2$, so the probability is $1/2$ (1 mark). Here
#    $a = 1 - 1 = 0$, so $\delta = \Phi(0) - e^2\,\Phi(-2)$ (1 mark). That is about 0.33 (1 mark).
# 3. It is $\Phi(-2 + \mu) = 1/2$ (1 mark).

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
# This part uses the cells of the main path, so run those first.

# %% [markdown] tags=["theorem"]
# ### No test beats a threshold
#
# > **Theorem (the Gaussian ROC curve).** Let the output be normal with standard deviation $\sigma$,
# > and with centre $\mu\sigma > 0$ on $D$ and 0 on $D'$. Of all tests with a given FPR, the best
# > says "$D$" when the output is above a threshold. Its TPR is
# > $\Phi(\Phi^{-1}(\mathrm{FPR}) + \mu)$.

# %% [markdown] tags=["proof"]
# **Idea.** Repeat the proof of the exact $\delta$, with another constant in place of
# $e^\varepsilon$.
#
# **Proof.** Take the threshold $t\sigma$ that has the given FPR, and let $K$ be the ratio $P/Q$ of
# the two densities there. This ratio rises with the output $y$. So the **gain** $G = P - KQ$ is
# negative below the threshold, and positive above it. Take any other test with the same FPR. It may
# toss coins, so let $1_S$ now be the *chance* that it says "$D$" at $y$. Then its TPR is
# $\int 1_S\,P$, and its FPR is $\int 1_S\,Q$. A chance lies from 0 to 1, so
#
# $$
# \begin{aligned}
# 1_S\,G &\le 0 && (1)\ \text{below the threshold} \\
# 1_S\,G &\le G && (2)\ \text{above the threshold}
# \end{aligned}
# $$
#
# Integrate each over its range, and add them. The left becomes
# $\mathrm{TPR} - K \cdot \mathrm{FPR}$ for the other test, and the right becomes the same for the
# threshold test. The two FPRs are equal, so the other test's TPR is no higher. For the threshold
# test,
#
# $$
# \begin{aligned}
# \mathrm{TPR} &= \textstyle\int_{t\sigma}^\infty P = \Phi(\mu - t) && (3)\ \text{a normal tail}
# \end{aligned}
# $$
#
# In the same way its FPR is $\Phi(-t)$, so $-t = \Phi^{-1}(\mathrm{FPR})$. Put this into line (3).
# ∎

# %%
from pckv_lib.theory.symbols import delta, epsilon  # again: your answers may have used these names

sigma, mu = sp.symbols("sigma mu", positive=True)
K = exp(L.subs(y, t * sigma))
gain = (exp(L) - K) * Q  # this is P − K·Q
under = pk.prove(in_S * gain <= 0, given=[y <= t * sigma, line_1], name=1)
over = pk.prove(in_S * gain <= gain, given=[y >= t * sigma, in_S <= 1, line_1], name=2)
tail = pk.Chain(Integral(P, (y, t * sigma, oo)), given=line_1)
tail = tail.eq(Phi(mu - t), "a normal tail", name=3)
display(under, over, tail)

# %% [markdown]
# Statisticians call this argument the Neyman–Pearson lemma.

# %% [markdown] tags=["theorem"]
# ### The proof for d coordinates
#
# > **Theorem (Gaussian mechanism).** Let $f$ map tables to $d$ numbers, with
# > $\|f(D) - f(D')\|_2 \le \Delta f$ for all neighbours. Add independent normal noise with standard
# > deviation $\sigma$ to each coordinate. Then the release is $(\varepsilon, \delta)$-DP with the
# > exact $\delta$ of one number at $\mu = \Delta f/\sigma$, and no test beats the ROC curve of that
# > $\mu$.

# %% [markdown] tags=["proof"]
# **Idea.** The loss depends only on the output's position along the shift, which is one number.
#
# **Proof.** Put the answer on $D'$ at 0, and that on $D$ at $\Delta = (\Delta_1, \dots, \Delta_d)$,
# which is not 0. The noise is independent, so the densities multiply and the coordinates' losses
# add. Line (3) of the lemma on the privacy loss holds for a shift of any sign. Use it with
# $\mu\sigma = \Delta_i$:
#
# $$
# \begin{aligned}
# L &= \textstyle\sum_i (\Delta_i y_i - \Delta_i^2/2)/\sigma^2 && (1)\ \text{the losses add} \\
# &= \big(\textstyle\sum_i \Delta_i y_i - \|\Delta\|_2^2/2\big)/\sigma^2 && (2)\ \text{two sums}
# \end{aligned}
# $$
#
# Let $u = \sum_i \Delta_i y_i/\|\Delta\|_2$ and $\mu_0 = \|\Delta\|_2/\sigma$. Then
# $L = \mu_0 u/\sigma - \mu_0^2/2$. We **cite** one fact: a sum of independent normal variables is
# normal, and their means and variances add. So $u$ is normal, with variance
# $\sum_i \Delta_i^2\sigma^2/\|\Delta\|_2^2 = \sigma^2$. Its centre is 0 on $D'$. On $D$ it is
# $\sum_i \Delta_i^2/\|\Delta\|_2 = \mu_0\sigma$.
#
# For one number, we found the worst set and the best tests from the sign of $P - KQ$ alone, for a
# constant $K$. So here too they hold the outputs whose loss is above some level. They are
# thresholds on $u$, with the same probabilities as for one number. Finally $\mu_0 \le \mu$, and
# both $\delta$ and the ROC curve rise with $\mu$. ∎

# %% [markdown]
# Code needs a number for $d$, so we compare the sum of the losses with the code at $d = 2$. The
# chain is for every $d$.

# %%
Y, Delta = sp.IndexedBase("y", real=True), sp.IndexedBase("Delta", real=True)
coordinates = (i, 1, d)
each = log(written.subs({y: Y[i], x: Delta[i]}) / written.subs({y: Y[i], x: 0}))

shifted = pk.law(gaussian, np.array([Delta[1], Delta[2]]), sigma).density(Y[1], Y[2])
centred = pk.law(gaussian, np.array([0, 0]), sigma).density(Y[1], Y[2])
agrees = pk.match(log(shifted / centred), Sum(each, (i, 1, 2)), "gaussian, the loss for d = 2")

# %%
term = Delta[i] * Y[i] / sigma**2 - Delta[i] ** 2 / (2 * sigma**2)
each_term = rules.sum_pointwise(Eq(each, term), coordinates)
along, squares = Sum(Delta[i] * Y[i], coordinates), Sum(Delta[i] ** 2, coordinates)
total_loss = (
    pk.Chain(Sum(each, coordinates), given=agrees)
    .eq(Sum(term, coordinates), "the losses add", using=each_term, name=1)
    .eq(along / sigma**2 - squares / (2 * sigma**2), "two sums", name=2)
)
total_loss

# %% [markdown]
# ### From ρ to ε
#
# Many papers give $\rho = \mu^2/2$, the mean loss, because it simply adds up over releases. It is
# the budget of **zero-concentrated DP** (zCDP). A short formula turns it into a valid
# $\varepsilon$. For our 100 releases, it gives 5.30, where the exact value is 4.38.


# %%
def zcdp_epsilon(rho, delta):
    return rho + 2 * np.sqrt(rho * np.log(1 / delta))


print(f"adding up ρ: {zcdp_epsilon(100 * 0.1**2 / 2, 1e-5):.2f}")

# %% [markdown] tags=["theorem"]
# > **Theorem (from ρ to ε).** Gaussian noise with $\rho = \mu^2/2$ is $(\varepsilon, \delta)$-DP
# > for every $0 < \delta < 1$, with $\varepsilon = \rho + 2\sqrt{\rho\ln(1/\delta)}$.

# %% [markdown] tags=["proof"]
# **Idea.** The excess is at most the whole tail of the loss. Bound that tail by an exponential.
#
# **Proof.** Only outputs with a loss $L > \varepsilon$ have a positive excess, which is below their
# probability. So the least $\delta$ is at most $\Pr[L > \varepsilon]$ on $D$. For any
# $\lambda > 0$, the number $e^{\lambda(L - \varepsilon)}$ is above 1 on that event, and is never
# negative. So its mean is at least that probability.
#
# The loss is normal, with mean $\rho$ and variance $2\rho$. To find $\mathrm{E}[e^{\lambda L}]$,
# add $\lambda L$ to the exponent of its density, and complete the square:
#
# $$
# \begin{aligned}
# &\lambda L - (L - \rho)^2/(4\rho) \\
# &= \lambda(\lambda + 1)\rho - (L - \rho - 2\lambda\rho)^2/(4\rho)
# \end{aligned}
# $$
#
# The last term gives another normal density, whose integral is 1. So
# $\mathrm{E}[e^{\lambda L}] = e^{\lambda(\lambda + 1)\rho}$. We choose
# $\lambda = (\varepsilon - \rho)/(2\rho)$, which is positive. Line (3) uses
# $(\varepsilon - \rho)^2 = 4\rho\ln(1/\delta)$.
#
# $$
# \begin{aligned}
# \mathrm{E}[e^{\lambda(L - \varepsilon)}] &= e^{\lambda(\lambda + 1)\rho - \lambda\varepsilon}
# && (1)\ \text{complete the square} \\
# &= e^{-(\varepsilon - \rho)^2/(4\rho)} && (2)\ \text{the choice of λ} \\
# &= \delta && (3)\ \text{the choice of ε}
# \end{aligned}
# $$
#
# So the least $\delta$ is no larger than the one that we claimed. ∎

# %%
lam, rho = sp.symbols("lambda rho", positive=True)
markov = exp(lam * (lam + 1) * rho - lam * epsilon)
moment = pk.Chain(Integral(exp(lam * (L - epsilon)) * P, line), given=[Eq(rho, mu**2 / 2), line_1])
moment = moment.eq(markov, "complete the square", name=1)
moment

# %%
short = Eq(epsilon, rho + 2 * sp.sqrt(rho * log(1 / delta)))
converted = (
    pk.Chain(markov.subs(lam, (epsilon - rho) / (2 * rho)), given=[delta < 1, short, line_1])
    .eq(exp(-((epsilon - rho) ** 2) / (4 * rho)), "the choice of λ", name=2)
    .eq(delta, "the choice of ε", name=3)
)
converted

# %% [markdown]
# zCDP is *defined* by such a bound on the mean of $e^{\lambda L}$. So the short formula also holds
# for other noise that meets the bound, such as that of the Census.

# %% [markdown]
# ### A real use: the 2020 US Census
#
# The Census counts each person in many tables, at six levels from the nation down to the block. It
# added a whole-number form of Gaussian noise, and kept its budget in zCDP. Its published settings
# for the data on persons, which is used to draw voting districts, give $\rho = (542/339)^2$ and
# $\delta = 10^{-10}$. The tables for blocks get 165/4099 of that $\rho$.

# %% [markdown]
# We treat the noise as ordinary Gaussian noise, so our $\mu$ and TPR are approximations. Sharper
# formulas than our short one give a somewhat smaller $\varepsilon$, so some published values are
# below ours.

# %%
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

# %% [markdown]
# ### May the sensitivity use another norm?
#
# Each row pairs a norm with noise of the same shape. The last column is for $d$ counts that one
# person can all change, at $\varepsilon = 1$ and $\delta = 10^{-5}$.
#
# | norm | density of the noise $z$, up to a constant | promise | variance of each count |
# |---|---|---|---|
# | L1 | $e^{-\varepsilon \Vert z\Vert_1/\Delta f}$: Laplace | $\varepsilon$ | $2d^2$ |
# | L2 | $e^{-\varepsilon \Vert z\Vert_2/\Delta f}$ | $\varepsilon$ | $d(d + 1)$ |
# | L2 | $e^{-\Vert z\Vert_2^2/(2\sigma^2)}$: Gaussian | $(\varepsilon, \delta)$ | $13.9\,d$ |

# %% [markdown]
# The second row works for *any* norm, with $\delta = 0$, as we now prove. But for L2 its
# coordinates are not independent, and its variance still grows like $d^2$. The large gain, from
# $d^2$ to $d$, comes from allowing a $\delta$.

# %% [markdown] tags=["theorem"]
# > **Theorem (K-norm mechanism, by Hardt and Talwar).** Take any norm, and let
# > $\|f(D) - f(D')\| \le \Delta f$ for all neighbours. Adding noise $z$ with density proportional
# > to $\exp(-\varepsilon\|z\|/\Delta f)$ is $\varepsilon$-DP.

# %% [markdown] tags=["proof"]
# **Idea.** The Laplace proof needs only the triangle inequality, which every norm obeys.
#
# **Proof.** Let an output be at distance $r$ from $f(D)$, and $r'$ from $f(D')$. By the triangle
# inequality, $r' \le r + \Delta f$. Its densities $P$ and $Q$ on the two tables have the same
# constant.
#
# $$
# \begin{aligned}
# P/Q &= e^{\varepsilon(r' - r)/\Delta f} && (1)\ \text{the constants cancel} \\
# &\le e^\varepsilon && (2)\ \text{triangle inequality}
# \end{aligned}
# $$
#
# Integrating $P \le e^\varepsilon Q$ over any set of outputs gives the definition. ∎

# %%
r, r_other = sp.symbols("r r'", nonnegative=True)
ratio = exp(-epsilon * r / Delta_f) / exp(-epsilon * r_other / Delta_f)
(
    pk.Chain(ratio, given=r_other <= r + Delta_f)
    .eq(exp(epsilon * (r_other - r) / Delta_f), "the constants cancel", name=1)
    .le(exp(epsilon), "triangle inequality", name=2)
)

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
# Next: [14. Choosing](14_choosing.ipynb)
