# %% [markdown] tags=["slide"]
# # 15. Means in the local model
#
# What do 61,395 workers earn on average, if none of them will tell us the truth? Each can send one
# randomized number. We will build three ways to do that. All three are far less accurate than a
# trusted curator. Is that their fault, or can no method do much better?

# %% [markdown] tags=["slide"]
# **Time:** 75 minutes. This elective needs lesson 3.
#
# **You will be able to:**
#
# - estimate a mean with the Laplace, Duchi's and the Piecewise mechanism;
# - derive their variances from their code, and choose between them;
# - prove that the error in the local model cannot fall faster than $1/(\varepsilon\sqrt n)$.

# %% tags=["setup"]
import numpy as np
import sympy as sp
from sympy import Eq, exp, log

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson15 as figures
from pckv_lib.theory.symbols import epsilon, m, n, theta, v, y

rng = np.random.default_rng(15)

# %% [markdown] tags=["slide"]
# ## One number from each user
#
# We fix a public range for earnings, from 0 to 80 dollars an hour, and map it onto $[-1, 1]$. So 20
# dollars becomes the **value** $v = 20/40 - 1 = -0.5$. Each user sends one $\varepsilon$-LDP report
# of their value, and the collector averages the reports.

# %%
earnings = pk.datasets.workers().earnings.to_numpy()
values = earnings.clip(0, 80) / 40 - 1

# %% [markdown] tags=["definition", "fragment"]
# > **Definition (unbiased report).** A report $Y$ of a value is *unbiased* if $\mathrm{E}[Y] = v$
# > for every value $v$ in $[-1, 1]$.
#
# The average of $n$ unbiased reports has the users' mean as its expectation. If the reports are
# independent and each has variance $V$, the average has standard error $\sqrt{V/n}$. So we want a
# small $V$.

# %% [markdown] tags=["slide"]
# The first method is the Laplace mechanism, run by each user. Two values differ by at most 2, so
# the noise has scale $2/\varepsilon$. `pk.law` reads the report's mean and variance from the code.


# %% tags=["setup"]
def laplace(v, epsilon, rng):
    return v + rng.laplace(0, 2 / epsilon)


# %% tags=["fragment"]
laplace_law = pk.law(laplace, v, epsilon)
sp.Tuple(laplace_law.mean(), laplace_law.variance())

# %% [markdown] tags=["fragment"]
# At $\varepsilon = 1$ the variance is 8, for a value that lies between −1 and 1. We can do better.

# %% [markdown] tags=["slide"]
# ## Duchi's mechanism: one bit
#
# A user reports $v = 0.5$ with $\varepsilon = \ln 3$, in three steps.
#
# 1. Round to a sign: +1 with probability $3/4$, and otherwise −1. The mean is still 0.5.
# 2. Use randomized response: keep the sign with probability $3/4$. Now +1 has probability
#    $9/16 + 1/16 = 5/8$, and the mean has shrunk to 0.25.
# 3. Multiply by 2. The report is +2 or −2, and its mean is 0.5 again.

# %% [markdown] tags=["definition", "slide"]
# > **Definition (Duchi's mechanism).** Round $v$ to +1 with probability $(1 + v)/2$, and otherwise
# > to −1. Keep that sign with probability $p = e^\varepsilon/(e^\varepsilon + 1)$, and otherwise
# > flip it. Report the sign times
# >
# > $\displaystyle B = \frac{1}{2p - 1} = \frac{e^\varepsilon + 1}{e^\varepsilon - 1}$.
#
# It is due to Duchi, Jordan and Wainwright.

# %% tags=["library", "setup"]
from pckv_lib.mechanisms.sampling import to_sign


# %% tags=["setup"]
def duchi(v, epsilon, rng):
    p = np.exp(epsilon) / (np.exp(epsilon) + 1)
    sign = to_sign(v, rng)
    if rng.random() >= p:
        sign = -sign
    return sign / (2 * p - 1)


# %% [markdown] tags=["theorem", "slide"]
# > **Theorem (Duchi's mechanism).** Let $B = (e^\varepsilon + 1)/(e^\varepsilon - 1)$. For values
# > $v$ in $[-1, 1]$, Duchi's report $Y = \pm B$ is $\varepsilon$-LDP and unbiased. Its variance is
# > $B^2 - v^2$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** There are only two reports, so one probability decides everything.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** The report is $+B$ if the sign was +1 and was kept, or was −1 and was flipped. A sign
# is kept with probability $p$, and $2p - 1 = 1/B$. So
#
# $$
# \begin{aligned}
# \Pr[Y = B] &= \tfrac{1 + v}{2}\,p + \tfrac{1 - v}{2}\,(1 - p) \\
# &= (1 + v/B)/2 && (1)\ \text{collect the terms}
# \end{aligned}
# $$
#
# This is an average of $p$ and $1 - p$, so it lies between them. So does $\Pr[Y = -B]$. For any two
# values, the ratio of a report's probabilities is therefore at most
#
# $$
# \begin{aligned}
# p/(1 - p) &= e^\varepsilon && (2)\ \text{randomized response}
# \end{aligned}
# $$

# %% [markdown] tags=["proof", "slide"]
# The reports $+B$ and $-B$ have probabilities $(1 + v/B)/2$ and $(1 - v/B)/2$, which differ by
# $v/B$. The square of the report is always $B^2$. So
#
# $$
# \begin{aligned}
# \mathrm{E}[Y] &= B \cdot v/B = v && (3)\ \text{unbiased} \\
# \operatorname{Var} Y &= B^2 - v^2 && (4)\ \text{subtract the squared mean}
# \end{aligned}
# $$
#
# These are the theorem's mean and variance. ∎

# %% [markdown]
# Now the checker takes the same four lines. Line (1) compares the formula with the code, and the
# others use the probabilities that the code gave.

# %%
in_range = abs(v) <= 1
B, keep = (exp(epsilon) + 1) / (exp(epsilon) - 1), exp(epsilon) / (exp(epsilon) + 1)
duchi_law = pk.law(duchi, v, epsilon, given=in_range)
signs = duchi_law.of(lambda report: sp.simplify(report / B))
line_1 = pk.match(signs, {1: (1 + v / B) / 2, -1: (1 - v / B) / 2}, "(1), duchi's report over B")
line_1

# %%
known = [in_range, line_1]
between = [pk.prove((1 - keep <= chance) & (chance <= keep), known) for chance in signs.values()]
line_2 = pk.prove(Eq(keep / (1 - keep), exp(epsilon), evaluate=False), between, name=2)
line_3 = pk.prove(Eq(B * (signs[1] - signs[-1]), v), known, name=3)
line_4 = pk.prove(Eq(duchi_law.variance(), B**2 - v**2), [known, line_3], name=4)
line_4

# %% [markdown]
# If you have met PCKV in [lesson 7](07_pckv.ipynb), you have seen this mechanism before. PCKV
# rounds a value to a sign and keeps it with probability $p$, and its collector divides by $2p - 1$.
# Here is the library's PCKV-GRR for a user with one key, which is always reported. Its sign has the
# same distribution as Duchi's.

# %%
from pckv_lib.mechanisms.pckv_grr import pckv_grr

pckv_law = pk.law(pckv_grr, [(0, v)], 1, keep, 1, 1, given=in_range)  # a, p, d and the padding
pk.match(pckv_law.of(lambda report: report[1]), signs, "PCKV's sign and Duchi's")

# %% [markdown] tags=["slide"]
# ## The Piecewise mechanism
#
# Duchi's mechanism rounds first, so a user with $v = 0$ has variance above 1 at any budget. With a
# large budget, we would like reports that stay near $v$.
#
# Take $\varepsilon = 2\ln 3$ and $v = 0$. Two times in three, report a uniform number from the
# **window** $[-0.5, 0.5]$. Otherwise report a uniform number from the whole range $[-2, 2]$. The
# density is $1/12$ outside the window, and $1/12 + 2/3 = 9/12$ inside. Their ratio is
# $9 = e^\varepsilon$. Another value only moves the window.

# %% [markdown] tags=["definition", "slide"]
# > **Definition (Piecewise mechanism).** Put $s = e^{\varepsilon/2}$ and $C = (s + 1)/(s - 1)$. The
# > *window* of a value $v$ runs from $(sv - 1)/(s - 1)$ to $(sv + 1)/(s - 1)$. With probability
# > $1 - 1/s$, report a uniform number from the window. Otherwise report a uniform number from
# > $[-C, C]$.
#
# It is due to Wang and colleagues. They draw from inside or outside the window, which gives the
# same distribution.


# %% tags=["setup"]
def piecewise(v, epsilon, rng):
    s = np.exp(epsilon / 2)
    if rng.random() < 1 - 1 / s:
        return rng.uniform(s * v - 1, s * v + 1) / (s - 1)
    return rng.uniform(-s - 1, s + 1) / (s - 1)


# %% [markdown] tags=["slide"]
# The picture shows what each mechanism reports for the value 0.5, at ε = 1.
#
# **Predict.** At ε = 3, which of the three most often reports a number within 0.5 of that value?

# %% tags=["fragment"]
figures.reports()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# Piecewise does so in 85% of reports, and Laplace in 53%. Duchi's mechanism never does: its two
# reports are ±1.10. They move towards ±1 as ε grows, and not towards the value.
#
# ![At ε = 3 the Piecewise window is narrow and high.](attachment:answer.png "epsilon=3")
#
# </details>

# %% [markdown] tags=["theorem", "slide"]
# > **Theorem (Piecewise mechanism).** Let $s = e^{\varepsilon/2}$. For values $v$ in $[-1, 1]$, the
# > Piecewise report $Y$ is $\varepsilon$-LDP and unbiased, and
# >
# > $\displaystyle \operatorname{Var} Y = \frac{v^2}{s - 1} + \frac{s + 3}{3(s - 1)^2}$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** The density has only two heights, and they are the same for every value. The mean and
# the mean square are averages over the two uniform draws.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** Since $|v| \le 1$, the window lies inside $[-C, C]$. That range has width $2C$, and is
# used with probability $1/s$. The window has width $2/(s - 1)$, and is used with probability
# $(s - 1)/s$. So the density is $h$ outside the window, and $H$ inside:
#
# $$
# \begin{aligned}
# h &= \frac{1}{2Cs} = \frac{s - 1}{2s(s + 1)} \\
# H &= h + \frac{(s - 1)^2}{2s} && (1)\ \text{both draws land there} \\
# H/h &= 1 + (s - 1)(s + 1) = e^\varepsilon && (2)\ \text{divide}
# \end{aligned}
# $$
#
# So two values' densities differ by a factor of at most $e^\varepsilon$ at every report. Integrate
# over any set of reports.

# %% [markdown] tags=["proof", "slide"]
# A uniform number within $r$ of a centre $c$ has mean $c$ and mean square $c^2 + r^2/3$. The window
# has $c = sv/(s - 1)$ and $r = 1/(s - 1)$. The range has $c = 0$ and $r = C$. So
#
# $$
# \begin{aligned}
# \mathrm{E}[Y] &= \frac{s - 1}{s} \cdot \frac{sv}{s - 1} = v && (3)\ \text{unbiased} \\
# \mathrm{E}[Y^2] &= \frac{s^2v^2 + 1/3}{s(s - 1)} + \frac{C^2}{3s}
# && (4)\ \text{average the two draws} \\
# &= \frac{sv^2}{s - 1} + \frac{s + 3}{3(s - 1)^2} && (5)\ \text{collect the terms}
# \end{aligned}
# $$
#
# Subtract $v^2$ to get the variance. ∎

# %% [markdown]
# To get formulas in $s$, we give the code the budget $2\ln s$. Line (1) compares its density with
# $H$ inside the window, and with $h$ on each side of it.

# %%
s = sp.Symbol("s", positive=True)
setting = [s > 1, in_range]
piecewise_law = pk.law(piecewise, v, 2 * log(s), given=setting)
C, left, right = (s + 1) / (s - 1), (s * v - 1) / (s - 1), (s * v + 1) / (s - 1)
h = 1 / (2 * C * s)
H = h + (s - 1) ** 2 / (2 * s)

density = piecewise_law.density(y)
heights = [
    pk.match(density, height, "(1), piecewise's density", given=[setting, start < y, y < end])
    for start, end, height in [(-C, left, h), (left, right, H), (right, C, h)]
]
pk.Chain(H / h, given=[s > 1, heights]).eq(s**2, "divide", name=2)

# %%
centred = pk.match(piecewise_law.mean(), v, "(3), piecewise's mean", given=setting)
averaged = (s**2 * v**2 + sp.S(1) / 3) / (s * (s - 1)) + C**2 / (3 * s)
mean_square = (
    pk.Chain(piecewise_law.variance() + v**2, given=[s > 1, centred])
    .eq(averaged, "average the two draws", name=4)
    .eq(s * v**2 / (s - 1) + (s + 3) / (3 * (s - 1) ** 2), "collect the terms", name=5)
)
mean_square

# %% [markdown]
# `pk.verify` checks privacy from the code alone, with no help from our proofs. Its verdict covers
# the values that we list, and every $\varepsilon$.

# %%
mechanisms = {"Laplace": laplace, "Duchi": duchi, "Piecewise": piecewise}
for name, report in mechanisms.items():
    verdict = pk.verify(report, [-1, -0.5, 0, 0.5, 1])
    print(f"{name:10} private: {verdict.private}, and costs exactly {verdict.exact_cost}")

# %% [markdown] tags=["slide"]
# ## Which is best?
#
# We do not know the values beforehand, so we compare each mechanism's largest variance. At ε = 1,
# Duchi's mechanism is the best, and Laplace is the worst.
#
# **Predict.** Put the three in order at ε = 4.

# %% tags=["fragment"]
figures.variances()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# Piecewise has 0.24, Laplace 0.5 and Duchi's mechanism 1.08. A numerical search shows that
# Piecewise beats Duchi's above ε = 1.29, and that Laplace does above 2.32. Laplace is never the
# best of the three.
#
# ![At ε = 4 Duchi's is best only near ±1.](attachment:answer.png "epsilon=4")
#
# </details>

# %% [markdown] tags=["slide"]
# ## Check it against a simulation
#
# Every worker sends one report at $\varepsilon = 1$. We average the reports, and turn the average
# back into dollars an hour. A trusted curator would add Laplace noise of scale $80/(n\varepsilon)$
# to the true mean, once.

# %% tags=["fragment", "simulated"]
print(f"{'truth':10} {earnings.mean():.2f}")
for name, report in mechanisms.items():
    sent = np.array([report(value, 1, rng) for value in values])
    error = 40 * np.sqrt(np.mean((sent - values) ** 2) / len(values))
    print(f"{name:10} {40 * (sent.mean() + 1):.2f}, standard error {error:.2f}")
scale = 80 / len(values)
released = earnings.mean() + rng.laplace(0, scale)
print(f"{'curator':10} {released:.2f}, standard error {np.sqrt(2) * scale:.3f}")

# %% [markdown]
# Here Piecewise is slightly ahead of Duchi's mechanism. The largest variance is a guarantee for any
# data, but the actual variance depends on the values.

# %% [markdown] tags=["slide"]
# To test the three variance formulas, we take 3,000 of the workers at five budgets, and measure the
# mean of $(Y - v)^2$ over their reports.

# %% tags=["fragment", "simulated"]
some, budgets = rng.choice(values, 3000, replace=False), [0.25, 0.5, 1, 2, 4]
measured = {
    name: [np.mean([(report(x, budget, rng) - x) ** 2 for x in some]) for budget in budgets]
    for name, report in mechanisms.items()
}
figures.measured_variances(budgets, measured, some)

# %% [markdown] tags=["slide"]
# ## No method does much better
#
# A curator adds one noise, so its standard error falls as $1/(\varepsilon n)$. We add $n$ noises,
# and ours falls only as $1/(\varepsilon\sqrt n)$ for small $\varepsilon$. On the workers, that
# makes it about 200 times as large. We now prove that no other local mechanism escapes the order
# $1/(\varepsilon\sqrt n)$.
#
# Think of the users as drawn independently from a large **population**, whose mean $m$ we want. The
# **mean squared error** of an estimate $\hat m$ is $\mathrm{E}[(\hat m - m)^2]$.

# %% [markdown] tags=["definition", "slide"]
# > **Definition (divergence of a coin).** A coin shows ±1, with mean $\theta$ in one world and
# > $-\theta$ in another. Take the logarithm of the ratio of an outcome's two probabilities. Its
# > average in the first world is the *Kullback–Leibler divergence* $K$.
#
# $$
# K = \tfrac{1 + \theta}{2}\ln\tfrac{1 + \theta}{1 - \theta} +
# \tfrac{1 - \theta}{2}\ln\tfrac{1 - \theta}{1 + \theta}
# $$
#
# We cite two facts. The divergences of $n$ independent coins add up to $nK$. And by **Pinsker's
# inequality**, an event's probabilities in the two worlds differ by at most $\sqrt{nK/2}$. The
# event may depend on the coins, and on other randomness that is the same in both worlds.

# %% [markdown] tags=["theorem", "slide"]
# > **Theorem (lower bound for a local mean).** Let $B = (e^\varepsilon + 1)/(e^\varepsilon - 1)$
# > and $n \ge B^2/8$. Draw $n$ users independently from a population on $[-1, 1]$, and let each
# > send one report by the same $\varepsilon$-LDP mechanism. For any such mechanism, and any
# > estimate $\hat m$ from the reports, some population with mean $m$ has
# >
# > $\displaystyle \mathrm{E}[(\hat m - m)^2] \ge \frac{B^2}{32n} \ge \frac{1}{8n\varepsilon^2}$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** Take two populations with means $+\Delta$ and $-\Delta$. A private report tells no more
# about them than one nearly fair coin. If $n$ such coins cannot tell the two apart, any estimate is
# often wrong by $\Delta$.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** *A report is a coin.* Let all values be ±1. Call the report's distribution $P$ on +1,
# and $Q$ on −1. With $t = e^\varepsilon$, put $U = (tP - Q)/(t - 1)$ and $V = (tQ - P)/(t - 1)$.
# Privacy gives $Q \le tP$ and $P \le tQ$, so neither is ever negative. Each adds up to 1. So they
# are distributions, and $P = (tU + V)/(t + 1)$ and $Q = (U + tV)/(t + 1)$. In a population with
# mean $m$, a share $(1 + m)/2$ holds +1. So a report has the distribution
#
# $$
# \begin{aligned}
# &\tfrac{1 + m}{2}\,P + \tfrac{1 - m}{2}\,Q \\
# &= \tfrac{1 + m/B}{2}\,U + \tfrac{1 - m/B}{2}\,V && (1)\ \text{collect the terms}
# \end{aligned}
# $$
#
# So we could make the report by tossing a ±1 coin with mean $m/B$, and then drawing from $U$ or
# $V$. Only the coin depends on $m$.

# %% [markdown] tags=["proof", "slide"]
# *The coins say little.* Put $\theta = 1/\sqrt{8n}$, which is below $1/2$, and $\Delta = B\theta$.
# Then $\Delta \le 1$, because $n \ge B^2/8$. In the populations with means $\pm\Delta$, the coins
# have means $\pm\theta$. Using $\ln x \le x - 1$, one coin's divergence is
#
# $$
# \begin{aligned}
# K &= \theta\ln\tfrac{1 + \theta}{1 - \theta} && (2)\ \text{collect the logarithms} \\
# &\le 2\theta^2/(1 - \theta) && (3)\ \text{bound the logarithm} \\
# &\le 4\theta^2 = 1/(2n) && (4)\ \text{the coin is nearly fair}
# \end{aligned}
# $$
#
# By Pinsker's inequality (cited), the chance that $\hat m \ge 0$ differs between the two
# populations by at most $\sqrt{nK/2} \le 1/2$.

# %% [markdown] tags=["proof", "slide"]
# *So the estimate is often wrong.* Say that $\hat m \ge 0$ has chance $a$ when $m = -\Delta$. When
# $m = +\Delta$, its chance is at most $a + 1/2$, so $\hat m < 0$ has chance at least $1/2 - a$. One
# of $a$ and $1/2 - a$ is at least $1/4$. In that population, $\hat m$ is wrong by $\Delta$ or more
# at least a quarter of the time. So
#
# $$
# \begin{aligned}
# \mathrm{E}[(\hat m - m)^2] &\ge \Delta^2/4 = B^2/(32n) && (5)\ \text{the choice of the means} \\
# &\ge 1/(8n\varepsilon^2) && (6)\ \text{bound the tanh}
# \end{aligned}
# $$
#
# The last line uses $1/B = \tanh(\varepsilon/2) \le \varepsilon/2$. ∎

# %% [markdown]
# The checker proves the algebra of the six numbered lines. Pinsker's inequality is cited, and the
# argument about the sign of $\hat m$ is our own. In line (1), $P$ and $Q$ are the probabilities or
# densities of one report. The coin is read from `duchi`: on values of ±1, every private report is a
# post-processing of Duchi's.

# %%
P, Q = sp.symbols("P Q", nonnegative=True)
t = exp(epsilon)
U, V = (t * P - Q) / (t - 1), (t * Q - P) / (t - 1)
by_coin = (signs[1] * U + signs[-1] * V).subs(v, m)
one_coin = pk.prove(Eq((1 + m) / 2 * P + (1 - m) / 2 * Q, by_coin), given=line_1, name=1)

odds = (1 + theta) / (1 - theta)
K = (1 + theta) / 2 * log(odds) + (1 - theta) / 2 * log(1 / odds)
divergence = (
    pk.Chain(K, given=[theta <= sp.S.Half, one_coin])
    .eq(theta * log(odds), "collect the logarithms", name=2)
    .le(2 * theta**2 / (1 - theta), "bound the logarithm", name=3)
    .le(4 * theta**2, "the coin is nearly fair", name=4)
)
divergence

# %%
tanh = sp.tanh(epsilon / 2)
small = pk.prove(tanh <= epsilon / 2)
least_error = (
    pk.Chain((B * theta) ** 2 / 4, given=[Eq(theta**2, 1 / (8 * n)), divergence])
    .eq(1 / (32 * n * tanh**2), "the choice of the means", name=5)
    .ge(1 / (8 * n * epsilon**2), "bound the tanh", using=small, name=6)
)
least_error

# %% [markdown] tags=["slide"]
# Duchi's reports are $\pm B$, so their average has mean squared error at most $B^2/n$. That is only
# 32 times the lower bound. A curator has at most $1/n$ from drawing the users, plus
# $8/(\varepsilon n)^2$ from noise. Move ε: for small budgets, the curator goes where no local
# method can. At ε = 1, the error from drawing the users is already above the lower bound, so this
# theorem shows no gap there.

# %% tags=["fragment"]
figures.price()

# %% [markdown] tags=["slide"]
# ## Break it
#
# A programmer writes $s = e^\varepsilon$ in the Piecewise mechanism, where $e^{\varepsilon/2}$
# belongs. The usual test is to check the mean and the variance. Here they are for $v = 0.5$ and
# $\varepsilon = 1$, where the right variance is 4.07.


# %% tags=["fragment"]
def too_good(v, epsilon, rng):
    s = np.exp(epsilon)
    if rng.random() < 1 - 1 / s:
        return rng.uniform(s * v - 1, s * v + 1) / (s - 1)
    return rng.uniform(-s - 1, s + 1) / (s - 1)


wrong_law = pk.law(too_good, 0.5, 1)
print(f"mean {float(wrong_law.mean()):.2f}, variance {float(wrong_law.variance()):.2f}")

# %% [markdown] tags=["fragment"]
# It is unbiased, and its variance is five times smaller. A test of accuracy would praise it. The
# verifier does not.

# %% tags=["fragment"]
pk.verify(too_good, [-1, 0, 1])

# %% [markdown]
# By line (2) of the Piecewise proof, the two heights have the ratio $s^2$, which is now
# $e^{2\varepsilon}$. When a private method is much more accurate than the known ones, check its
# privacy first.
#
# **Try it.** Make the same mistake in `piecewise`, and run its proof again. Which line is refused?
# Then undo the change.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# ### Exercise 15.1 (find the mistake): Impossible reports
#
# A collector receives Duchi's reports. "No value lies outside $[-1, 1]$," he says, and clips each
# report to that range before averaging. What is the expectation of one clipped report? Give a sympy
# formula in `v` and `epsilon`.
#
# <details><summary>Hint</summary>
#
# $B$ is always above 1. What are the two clipped reports, and what are their probabilities?
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
clipped_mean = v * (exp(epsilon) - 1) / (exp(epsilon) + 1)
### END SOLUTION

# %% tags=["check"]
pk.check("15.1", clipped_mean)

# %% [markdown] tags=["solution"]
# **Solution.** Clipping turns $\pm B$ into ±1, so the mean is $v/B$. At $\varepsilon = 1$ that is
# $0.46\,v$, and more users do not remove the bias. Privacy is unharmed, since clipping is
# post-processing. Clip the final average instead: that can only bring it nearer to the truth.

# %% [markdown] tags=["exercise"]
# ### Exercise 15.2 (build): An age in one bit
#
# An age lies between 21 and 64. Use Duchi's mechanism to write an $\varepsilon$-LDP report whose
# expectation is the age itself, in years.
#
# <details><summary>Hint</summary>
#
# Map the range onto $[-1, 1]$, call `duchi`, and map the report back.
#
# </details>


# %% tags=["answer"]
def report_age(age, epsilon, rng):
    ### BEGIN SOLUTION
    middle, half = 42.5, 21.5
    return middle + half * duchi((age - middle) / half, epsilon, rng)
    ### END SOLUTION


# %% tags=["check"]
pk.check("15.2", report_age)

# %% [markdown] tags=["solution"]
# **Solution.** Both maps are linear, so the report stays unbiased. The variance is multiplied by
# $21.5^2$, the square of half the range. So a range that is twice as wide as it need be takes about
# four times as many users.

# %% [markdown] tags=["exercise"]
# ### Exercise 15.3 (derive): The same variance for everyone
#
# Duchi's variance is largest at $v = 0$, and the Piecewise variance at $v = \pm 1$. So let each
# user run Piecewise with probability $\alpha$, and otherwise Duchi's mechanism, each with the whole
# budget. Which $\alpha$ makes the variance the same for every $v$? Give a formula in `epsilon`.
#
# <details><summary>Hint</summary>
#
# Both reports have mean $v$, so the mixture's variance is the average of their variances. Look only
# at the terms in $v^2$.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
alpha = 1 - exp(-epsilon / 2)
### END SOLUTION

# %% tags=["check"]
pk.check("15.3", alpha)

# %% [markdown] tags=["solution"]
# **Solution.** The coefficient of $v^2$ is $\alpha/(s - 1) - (1 - \alpha)$, which is 0 at
# $\alpha = 1 - 1/s$. The choice ignores the value, so the mixture is still $\varepsilon$-LDP. At
# $\varepsilon = 1$ its variance is 4.29, below the largest variances 4.68 and 5.22 of its two
# parts. Wang and colleagues call it the Hybrid mechanism.

# %% [markdown] tags=["exercise"]
# ### Exercise 15.4 (design): Two values, one budget
#
# Each user holds a pair `x` of values in $[-1, 1]$. Return a pair of numbers that is
# $\varepsilon$-LDP as a whole. Each number must be unbiased for its value, with variance at most
# $2B^2$, where $B = (e^\varepsilon + 1)/(e^\varepsilon - 1)$.
#
# <details><summary>Hint</summary>
#
# Half the budget for each value gives about $4B^2$ when $\varepsilon$ is small. Could a user report
# only one of the two?
#
# </details>


# %% tags=["answer"]
def report_pair(x, epsilon, rng):
    ### BEGIN SOLUTION
    report, chosen = [0, 0], rng.integers(2)
    report[chosen] = 2 * duchi(x[chosen], epsilon, rng)
    return report
    ### END SOLUTION


# %% tags=["check"]
pk.check("15.4", report_pair)

# %% [markdown] tags=["solution"]
# **Solution.** Choose one value at random, and spend the whole budget on it. Double its report,
# because it is sent only half the time. Each entry is then $\pm 2B$ or 0, with mean square $2B^2$.
# With $d$ values and a small budget, sampling multiplies the variance by about $d$, and splitting
# the budget by about $d^2$.

# %% [markdown] tags=["question"]
# ### Question 15.A (pen and paper, 7 marks)
#
# A survey uses Duchi's mechanism with $\varepsilon = \ln 2$.
#
# 1. Find $B$. For $v = -0.6$, find the chance of the report $+B$, and the variance. (3 marks)
# 2. Of 10,000 reports, 5,400 are positive. Estimate the users' mean, and give an upper bound on the
#    standard error. (2 marks)
# 3. Prove that no unbiased $\varepsilon$-LDP report can always lie in $[-1, 1]$. (2 marks)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. $B = 3$ (1 mark). The chance is $(1 - 0.6/3)/2 = 0.4$ (1 mark). The variance is
#    $9 - 0.36 = 8.64$ (1 mark).
# 2. The average is $3\,(0.54 - 0.46) = 0.24$ (1 mark). Each variance is at most 9, so the standard
#    error is at most $3/100 = 0.03$ (1 mark).
# 3. A report that is at most 1 and has mean 1 equals 1 with probability 1. In the same way, the
#    value −1 is always reported as −1 (1 mark). So the report 1 has probability 1 on one value and
#    0 on another, and no factor $e^\varepsilon$ is enough (1 mark).

# %% [markdown] tags=["question"]
# ### Question 15.B (pen and paper, 6 marks)
#
# A user has the value $v = 1/2$, and runs the Piecewise mechanism with $\varepsilon = 2\ln 2$.
#
# 1. Find the range of the reports, the window, and the two heights of the density. (3 marks)
# 2. What is the chance that the report is negative? (1 mark)
# 3. A faulty client forgets to clip, and passes $v = 2$. Show that it is not $\varepsilon'$-LDP for
#    any $\varepsilon'$. (2 marks)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. $s = 2$, so the range is $[-3, 3]$ (1 mark). The window is $[0, 2]$ (1 mark). The heights are
#    $h = 1/12$ and $H = 1/12 + 1/4 = 1/3$ (1 mark).
# 2. All of $[-3, 0)$ is outside the window, so the chance is $3/12 = 1/4$ (1 mark).
# 3. The window is now $[3, 5]$, so the report is above 3 with probability $1/2$ (1 mark). For any
#    value in $[-1, 1]$ that has probability 0, so no factor is enough (1 mark).

# %% [markdown] tags=["slide"]
# ## Summary
#
# - Average unbiased reports. Each of the three mechanisms has a variance of order $1/\varepsilon^2$
#   for small budgets.
# - Duchi's mechanism is rounding, randomized response and scaling, as in PCKV's value step.
# - By largest variance, the best of the three is Duchi's below ε = 1.29, and Piecewise above.
# - With one report from each user, no local mechanism can promise an error below the order
#   $1/(\varepsilon\sqrt n)$. A curator's noise is of order $1/(\varepsilon n)$.
# - A mistake in privacy can look like a gain in accuracy.

# %% [markdown] tags=["theorem"]
# ## Going further
#
# ### Piecewise always beats Laplace
#
# > **Theorem (Piecewise against Laplace).** For every $\varepsilon > 0$ and every value in
# > $[-1, 1]$, the Piecewise variance is at most $16/(3\varepsilon^2)$. That is two thirds of the
# > Laplace variance $8/\varepsilon^2$.

# %% [markdown] tags=["proof"]
# **Idea.** The largest variance is a simple function of $\sinh$, and $\sinh x \ge x$ for $x \ge 0$.
#
# **Proof.** The variance grows with $v^2$, so take $v^2 = 1$. With $s = e^{\varepsilon/2}$, we have
# $(s - 1)/\sqrt s = 2\sinh(\varepsilon/4)$. So
#
# $$
# \begin{aligned}
# \operatorname{Var} Y &\le \frac{4s}{3(s - 1)^2} && (1)\ \text{the worst value} \\
# &= \frac{1}{3\sinh^2(\varepsilon/4)} && (2)\ \text{write it with sinh} \\
# &\le \frac{16}{3\varepsilon^2} && (3)\ \text{bound the sinh}
# \end{aligned}
# $$
#
# As $\varepsilon$ tends to 0, the largest variance divided by this bound tends to 1. ∎

# %%
sinh = sp.sinh(epsilon / 4)
large = pk.prove(sinh >= epsilon / 4)
(
    pk.Chain(piecewise_law.variance(), given=[in_range, Eq(s, exp(epsilon / 2)), mean_square])
    .le(4 * s / (3 * (s - 1) ** 2), "the worst value", name=1)
    .eq(1 / (3 * sinh**2), "write it with sinh", name=2)
    .le(16 / (3 * epsilon**2), "bound the sinh", using=large, name=3)
)

# %% [markdown]
# ## Further reading
#
# - J. Duchi, M. Jordan and M. Wainwright, "Local Privacy and Statistical Minimax Rates", FOCS 2013,
#   and "Minimax Optimal Procedures for Locally Private Estimation", JASA 2018: the mechanism, and
#   lower bounds that also let each user's mechanism depend on earlier reports.
# - N. Wang and colleagues, "Collecting and Analyzing Multidimensional Data with Local Differential
#   Privacy", ICDE 2019: the Piecewise and Hybrid mechanisms.
# - A. Tsybakov, *Introduction to Nonparametric Estimation*, 2009, chapter 2: Pinsker's inequality,
#   and lower bounds from two hypotheses.
#
# Next: [16. Heavy hitters](16_heavy_hitters.ipynb)
