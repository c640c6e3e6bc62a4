# %% [markdown] tags=["slide"]
# # 2. The Laplace proof
#
# Lesson 1 claimed that noise of scale $\Delta f/\varepsilon$ hides any one person, in any table,
# from any attacker, however many numbers the query returns. No simulation could show that. Why is
# it true? And which step would fail if we changed the code?

# %% [markdown] tags=["slide"]
# **Time:** 75 minutes
#
# **You will be able to:**
#
# - prove that the Laplace mechanism is $\varepsilon$-DP in $d$ dimensions, for every $d$ at once;
# - have a computer check your proof, line by line;
# - say what the proof assumes about the data, about independence and about the norm.

# %% tags=["setup", "class"]
import numpy as np
import sympy as sp
from IPython.display import display
from sympy import Eq, Integral, Product, Sum, exp, oo

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson02 as figures
from pckv_lib.theory import rules
from pckv_lib.theory.symbols import Delta_f, b, d, epsilon, i, k, mu, p, q, y

# %% [markdown] tags=["class"]
# ## The proof in a picture
#
# Take a query $f$ whose answer is one number, and two neighbouring tables $D$ and $D'$. Call the
# density of the noisy output $P$ on the first table and $Q$ on the second. They are the same curve,
# shifted by at most the sensitivity $\Delta f$.

# %% [markdown] tags=["definition", "slide", "class"]
# > **Definition (privacy loss).** Let $P$ and $Q$ be the output's densities on neighbouring tables
# > $D$ and $D'$. The privacy loss at an output $y$ is $\ln\big(P(y)/Q(y)\big)$.
#
# It is the evidence that $y$ gives for $D$ against $D'$. We want it between $-\varepsilon$ and
# $\varepsilon$ for every $y$.

# %% [markdown] tags=["slide", "class"]
# With Laplace noise and true answers 0 and 1, the loss is flat outside the two centres. An output
# of −5 is no stronger evidence for 0 than an output of −1.
#
# **Predict.** Take Gaussian (normal) noise of the same variance. Does the loss stay between
# $-\varepsilon$ and $\varepsilon$? Decide first, then change the noise.

# %% tags=["fragment", "class"]
figures.two_densities(shift=1)

# %% [markdown] tags=["slide", "class"]
# <details><summary>Answer</summary>
#
# No. With Gaussian noise the loss is a sloping line, and has no bound. Two Laplace tails fall at
# the same exponential rate, so their ratio stops changing. Two Gaussian tails do not. That is the
# reason for choosing Laplace noise.
#
# ![With Gaussian noise the loss leaves the band.](attachment:answer.png "noise='Gaussian'")
#
# </details>

# %% [markdown]
# So Gaussian noise is not $\varepsilon$-DP for any $\varepsilon$. It needs a weaker promise, which
# [lesson 5](05_composition.ipynb) introduces. Now return to Laplace noise.
#
# - **Keep the shift at 1, and move ε.** The densities change shape. Watch the loss against the
#   band.
# - **Move the shift to 2.** One person now moves the answer by more than $\Delta f$, and the
#   promise breaks.

# %% [markdown] tags=["slide", "class"]
# ## The code and its density
#
# The proof is about this function, the library's own, which you used in lesson 1.

# %% tags=["library", "setup", "fragment", "class"]
from pckv_lib.mechanisms.laplace import laplace

# %% [markdown] tags=["fragment", "class"]
# `pk.law` reads from it the density of an output $y$, when the true answer is $\mu$. To make the
# formula short, we write $b$ for $\Delta f/\varepsilon$.

# %% tags=["fragment", "class"]
from_code = pk.law(laplace, mu, epsilon, Delta_f).density(y)
from_code.subs(Delta_f, b * epsilon)

# %% [markdown] tags=["class"]
# This is the **Laplace distribution**, with centre $\mu$ and scale $b$. Its mean is $\mu$ and its
# variance is $2b^2$, as *Going further* proves.
#
# Numbers first. Take $b = 1$, and true answers 0 on $D$ and 1 on $D'$. The output $y = -2$ is at
# distance 2 from the first centre, and 3 from the second. So $P(y) = e^{-2}/2$ and
# $Q(y) = e^{-3}/2$, and their ratio is $e^{3 - 2} = e$. Only the *difference* of the two distances
# is left, and it cannot exceed the distance between the centres. The proof says the same for $d$
# numbers at once.

# %% [markdown] tags=["theorem", "slide", "class"]
# ## The proof, for every d
#
# > **Theorem (Laplace mechanism).** Let $f$ map tables to $d$ numbers. Suppose that
# > $\sum_i |f_i(D) - f_i(D')| \le \Delta f$ for all neighbours $D, D'$. Let $M(D)$ be $f(D)$ plus
# > independent Laplace noise of scale $b = \Delta f/\varepsilon$ in each coordinate. Then $M$ is
# > $\varepsilon$-DP: for all neighbours and every set $S$ of outputs,
# >
# > $\displaystyle \Pr[M(D) \in S] \le e^\varepsilon \Pr[M(D') \in S]$.

# %% [markdown] tags=["proof", "fragment", "class"]
# **Idea.** Divide the output's density on $D$ by its density on $D'$. The constants cancel, and the
# triangle inequality removes the output from what is left.

# %% [markdown] tags=["proof", "slide", "class"]
# **Proof.** Fix any two neighbours $D$ and $D'$. The density depends only on the distance from its
# centre, so we may measure everything from $f(D)$. Then $f(D) = 0$, and
# $f(D') = (\Delta_1, \dots, \Delta_d)$ is the **shift** that one person causes. So the theorem's
# premise says that $\sum_i |\Delta_i| \le \Delta f$.
#
# The $d$ draws of noise are independent, so the density of an output $y = (y_1, \dots, y_d)$ is a
# product. Call it $P$ on $D$, and $Q$ on $D'$:
#
# $$
# \begin{aligned}
# P(y) &= \prod_i \frac{e^{-|y_i|/b}}{2b} \\
# Q(y) &= \prod_i \frac{e^{-|y_i - \Delta_i|/b}}{2b} && (1)
# \end{aligned}
# $$

# %% [markdown] tags=["proof", "slide", "class"]
# Divide the density $P$ by $Q$. Each coordinate leaves a **gap** $g_i = |y_i - \Delta_i| - |y_i|$
# in the exponent. The triangle inequality says that $|y_i - \Delta_i| \le |y_i| + |\Delta_i|$, so
# $g_i \le |\Delta_i|$, whatever the output is.
#
# $$
# \begin{aligned}
# P(y)/Q(y) &= \exp\big(\textstyle\sum_i g_i/b\big) && (2)\ \text{the constants cancel} \\
# &\le \exp\big(\textstyle\sum_i |\Delta_i|/b\big) && (3)\ \text{triangle inequality} \\
# &\le \exp(\Delta f/b) && (4)\ \text{definition of sensitivity} \\
# &= e^\varepsilon && (5)\ \text{choice of scale}
# \end{aligned}
# $$

# %% [markdown] tags=["proof", "slide", "class"]
# So the two densities satisfy $P(y) \le e^\varepsilon Q(y)$ at every output $y$. The probability of
# a set $S$ is the *integral* of the density over $S$, and integrating keeps an inequality.
#
# $$
# \begin{aligned}
# \Pr[M(D) \in S] &= \textstyle\int_S P(y)\,dy \\
# &\le \textstyle\int_S e^\varepsilon Q(y)\,dy && (6)\ \text{the bound at every output} \\
# &= e^\varepsilon \Pr[M(D') \in S]
# \end{aligned}
# $$
#
# We fixed *any* two neighbours, so this also holds with $D$ and $D'$ exchanged. ∎

# %% [markdown] tags=["class"]
# ## The same proof, by machine
#
# That was the whole proof. Now a computer checks the same six lines, so that you can change one and
# see what happens. **sympy** is a Python library for algebra: `y` and `mu` are symbols, and `Eq`,
# `Sum` and `Product` build formulas from them. Our **checker** has two main tools.
#
# - `pk.prove(claim, given=...)` proves one claim from **premises**, the facts that we assume.
# - `pk.Chain(start)` begins a calculation. `.eq` adds a line with $=$, and `.le` a line with $\le$.
#   The words beside a line are for you. The checker proves the line by itself.
#
# Here is the smallest example. Change `.le` to `.eq`, and the checker refuses, with numbers at
# which the line is false.

# %% tags=["class"]
pk.Chain(abs(y - mu)).le(abs(y) + abs(mu), "triangle inequality")

# %% [markdown] tags=["class"]
# ### Line (1): the two densities
#
# We write down $P$, $Q$ and the theorem's two premises. `Y[i]` is $y_i$, and $d$ stays a symbol.

# %% tags=["setup", "class"]
Y, Delta = sp.IndexedBase("y", real=True), sp.IndexedBase("Delta", real=True)
coordinates = (i, 1, d)  # i runs from 1 to d
P = Product(exp(-abs(Y[i]) / b) / (2 * b), coordinates)
Q = Product(exp(-abs(Y[i] - Delta[i]) / b) / (2 * b), coordinates)

l1_norm = Sum(abs(Delta[i]), coordinates)
sensitivity = l1_norm <= Delta_f
scale = Eq(b, Delta_f / epsilon)

# %% [markdown] tags=["class"]
# Is that really what the code does? `pk.match` compares $Q$ with the density that `pk.law` reads
# from `laplace`. ($P$ is the same with no shift.) Code needs a number for $d$, so we take 2. For
# larger $d$, we rely on numpy drawing each entry's noise in the same way.

# %% tags=["class"]
joint = pk.law(laplace, np.array([Delta[1], Delta[2]]), epsilon, Delta_f).density(Y[1], Y[2])
line_1 = pk.match(joint, Q.subs(d, 2).doit(), "(1), laplace on the answer (Δ₁, Δ₂)", given=scale)
line_1

# %% [markdown] tags=["class"]
# ### Lines (2) to (5): the ratio
#
# The checker takes a few general **rules** on trust, and marks each line that uses one. Line (2)
# needs the rule that multiplying exponentials adds their exponents. Line (3) needs the triangle
# inequality for one gap, and the rule that $d$ inequalities may be added.

# %% tags=["setup", "class"]
merged = [rules.product_of_exponentials(P), rules.product_of_exponentials(Q)]
gap = abs(Y[i] - Delta[i]) - abs(Y[i])
triangle = pk.prove(gap <= abs(Delta[i]))
summed = rules.sum_pointwise(triangle, coordinates)
summed

# %% [markdown] tags=["slide", "class"]
# The checker proves that the ratio $P/Q$ of the two Laplace densities is at most $e^\varepsilon$,
# for every $d$.

# %% tags=["fragment", "class"]
bounded = (
    pk.Chain(P / Q, given=[sensitivity, scale, line_1])
    .eq(exp(Sum(gap, coordinates) / b), "the constants cancel", using=merged, name=2)
    .le(exp(l1_norm / b), "triangle inequality", using=summed, name=3)
    .le(exp(Delta_f / b), "definition of sensitivity", name=4)
    .eq(exp(epsilon), "choice of scale", name=5)
)
bounded

# %% [markdown] tags=["class"]
# `using` gives a line the facts that we have already proved. Because `line_1` is in `given`, the
# chain stands only while the code matches the formula.
#
# ### Line (6): from densities to probabilities
#
# Let $1_S$ be 1 at outputs in $S$ and 0 elsewhere, so that $\int_S P = \int 1_S\,P$. Line (6)
# integrates both sides of this inequality. *Going further* checks the integration itself.

# %% tags=["class"]
in_S = sp.Symbol("1_S", nonnegative=True)  # its value at the output y
line_6 = pk.prove(in_S * P <= exp(epsilon) * in_S * Q, given=bounded, name=6)
line_6

# %% [markdown] tags=["slide", "class"]
# ### Change one line
#
# **Try it.** In the notebook, each of these changes breaks the Laplace proof. Run the cells again
# from the one that you changed, and read the refusal. Then undo the change, and run them again.
#
# 1. Remove the premise `sensitivity` from the chain's `given`. Which line is refused?
# 2. In `laplace`, halve the noise: `scale = sensitivity / (2 * epsilon)`. Which line fails first,
#    and what happens to the later ones?

# %% [markdown] tags=["theorem", "slide"]
# ## Is less noise enough?
#
# > **Theorem (the Laplace bound is reached).** Let two neighbours' answers differ by a shift
# > $(\Delta_1, \dots, \Delta_d)$. With independent Laplace noise of any scale $b$, the privacy loss
# > equals $\sum_i |\Delta_i|/b$ on a whole region of outputs.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** Find the outputs at which the triangle inequality is an equality.
#
# **Proof.** Put the first answer at 0. Take any output $y$ that has 0 between each $y_i$ and
# $\Delta_i$, so that $y_i\Delta_i \le 0$. The way from $y_i$ to $\Delta_i$ passes through 0, so the
# gap $g_i = |y_i - \Delta_i| - |y_i|$ is exactly $|\Delta_i|$. The ratio of the two densities is
#
# $$
# \begin{aligned}
# P(y)/Q(y) &= \exp\big(\textstyle\sum_i g_i/b\big) && (1)\ \text{the constants cancel} \\
# &= \exp\big(\textstyle\sum_i |\Delta_i|/b\big) && (2)\ \text{the way passes through 0}
# \end{aligned}
# $$
#
# The loss is its logarithm. ∎

# %%
no_slack = pk.prove(Eq(gap, abs(Delta[i])), given=Y[i] * Delta[i] <= 0)
far_side = rules.sum_pointwise(no_slack, coordinates)
reached = (
    pk.Chain(P / Q, given=line_1)
    .eq(exp(Sum(gap, coordinates) / b), "the constants cancel", using=merged, name=1)
    .eq(exp(l1_norm / b), "the way passes through 0", using=far_side, name=2)
)
reached

# %% [markdown]
# This region is the flat part on the left of the first picture. Take it as the set $S$, and take
# the worst neighbours, whose shift has $\sum_i |\Delta_i| = \Delta f$. Then $S$ is exactly
# $e^{\Delta f/b}$ times as likely on $D$ as on $D'$. So any scale below $\Delta f/\varepsilon$
# spends more than $\varepsilon$.

# %% [markdown]
# ## Check it against a simulation
#
# The theorem speaks of sets, so let us test it on sets. We run `laplace` a million times on each of
# two neighbours, with true answers 0 and 1 and $\varepsilon = \Delta f = 1$. We count the outputs
# in each of 28 bins.

# %% tags=["simulated"]
rng, edges = np.random.default_rng(2), np.linspace(-3, 4, 29)


def counts(answer):
    return np.histogram(laplace(np.full(10**6, answer), 1, 1, rng), edges)[0]


figures.measured_loss(edges, np.log(counts(0) / counts(1)), shift=1, epsilon=1)

# %% [markdown]
# The diamonds follow the curve from the explorer. Some lie just outside the band, because a count
# is only an estimate of a probability. [Lesson 10](10_audit.ipynb) adds error bars to this idea,
# and makes it a test for any mechanism.

# %% [markdown] tags=["slide"]
# ## Break it
#
# The ratio of two Laplace densities has $1/b = \varepsilon/\Delta f$ in its exponent. It is
# sometimes written with $\varepsilon/(2\Delta f)$, as if the 2 of $1/(2b)$ had moved there. The
# mechanism would then spend only $\varepsilon/2$. We give the checker that line, for $d = 1$ and a
# shift of $\mu$.

# %% tags=["fragment"]
ratio = from_code.subs(mu, 0) / from_code
claimed = exp(epsilon * (abs(y - mu) - abs(y)) / (2 * Delta_f))
try:
    display(pk.match(ratio, claimed, "the ratio of laplace's densities on 0 and μ"))
except pk.ProofError as refusal:
    display(refusal)

# %% [markdown]
# Compare the two numbers in the refusal: the true ratio is the *square* of the claimed one. The 2
# belongs to the constant in front of each density, and cancels with it. Delete `2 *` from the cell,
# and the line is accepted.
#
# A second mistake is to skip line (6), and write $\Pr[M(D) = y]$ for the density. With $b = 0.1$,
# the density at the centre is $1/(2b) = 5$. A probability cannot be 5. In fact every single output
# has probability 0. So a "proof" about single outputs shows only that
# $0 \le e^\varepsilon \cdot 0$. That is true of any continuous noise, however small.

# %% [markdown]
# ## Four questions
#
# ### 1. Is it ordinary addition? Must the data follow some distribution?
#
# It is ordinary addition, and the data can be anything. The tables entered the proof only through
# the shift. For a numerical check, we compute the largest loss by line (2), on a grid of outputs.


# %%
def worst_loss(answer, other, b):
    outputs = np.linspace(min(answer, other) - 5 * b, max(answer, other) + 5 * b, 999)
    gaps = abs(outputs - other) - abs(outputs - answer)
    return abs(gaps / b).max()


# %% [markdown]
# Take sums over three very different tables. The noise is meant for $\Delta f = 10$ and
# $\varepsilon = 0.5$, so $b = 20$. To each table we add one person, whose value is 1,000.

# %% tags=["simulated"]
tables = {
    "bell-shaped": rng.normal(5, 1, 1000),
    "heavy-tailed": rng.pareto(1, 1000),
    "all zero": np.zeros(3),
}
for name, table in tables.items():
    larger = np.append(table, 1000)
    clipped = worst_loss(table.clip(0, 10).sum(), larger.clip(0, 10).sum(), b=20)
    raw = worst_loss(table.sum(), larger.sum(), b=20)
    print(f"{name:13} clipped to [0, 10]: {clipped:.2f}    not clipped: {raw:.2f}")

# %% [markdown]
# The shape of the data does not matter. Clipping does. The guarantee is about the worst pair of
# neighbours, and its only randomness is the noise.

# %% [markdown] tags=["slide"]
# ### 2. The product assumes independence. Of what?
#
# The Laplace proof needs independence of the *noise* in different coordinates, not of the people.
# Suppose that we add the same draw to two counts. They are (40, 25) with you, and (39, 25) without
# you.


# %% tags=["fragment", "simulated"]
def shared_noise(answer, epsilon, rng):
    return np.array(answer) + rng.laplace(0, 1 / epsilon)


for answer in [(40, 25), (40, 25), (39, 25), (39, 25)]:
    first, second = shared_noise(answer, 1, rng)
    print(f"true {answer}: {first:.2f} - {second:.2f} = {first - second:.2f}")

# %% [markdown] tags=["slide"]
# When two counts share one draw of noise, each looks properly noisy. But their difference is exact,
# and shows which table was used. The density is no longer a product, so line (1) of the proof is
# false. `pk.verify` finds the same leak. The report that it names is any pair whose second number
# is 15 less than its first.

# %% tags=["fragment"]
pk.verify(shared_noise, [(40, 25), (39, 25)])

# %% [markdown]
# The people's records may be correlated in any way, and the proof still holds. But the promise then
# *means* less. If a household of $k$ people all share a secret, then hiding the secret means hiding
# all $k$ rows. That can shift the answer by $k\,\Delta f$.

# %%
for household in (1, 2, 5):
    loss = worst_loss(0, household, b=1 / 0.5)
    print(f"a count at ε = 0.5, a household of {household}: worst loss {loss:.1f}")

# %% [markdown]
# The worst loss is $k\varepsilon$. This is **group privacy**, and you will prove it in exercise
# 2.2.

# %% [markdown]
# ### 3. May the sensitivity use another norm?
#
# The **L2 norm** is ordinary distance: $\|x\|_2 = \sqrt{x_1^2 + \dots + x_d^2}$. It is never larger
# than the L1 norm, so it would let us add less noise. Suppose that one person can add 1 to each of
# $d$ counts.

# %% [markdown] tags=["slide"]
# **Predict.** One person shifts $d$ counts by $(1, \dots, 1)$. We set the scale $b$ to the shift's
# L2 norm divided by $\varepsilon$. With $d = 100$ and $\varepsilon = 1$, what is the worst loss: 1,
# 10 or 100? Decide first, then raise d.

# %% tags=["fragment", "simulated"]
figures.norms(d=5)

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# It is 10. The L2 norm is 10, so $b = 10$. But the loss reaches the L1 norm, 100, divided by $b$.
# This is not only about rare outputs: roughly a third of simulated releases have a loss beyond
# $\pm\varepsilon$.
#
# At $d = 1$ the two norms agree, so a test in one dimension would never find this mistake.
#
# ![At d = 100, the L2 scale has a worst loss of 10.](attachment:answer.png "d=100")
#
# </details>

# %% [markdown] tags=["slide"]
# For every $d$, the shift $(1, \dots, 1)$ has L1 norm $d$ and L2 norm $\sqrt d$. The loss reaches
# the L1 norm divided by $b$. With the L2 scale $b = \sqrt d/\varepsilon$, that is
# $\varepsilon\sqrt d$.

# %% tags=["fragment"]
ones = Sum(1, coordinates)  # the sum of |1|, and also of 1², over d coordinates
(
    pk.Chain(ones / b, given=[Eq(b, sp.sqrt(ones) / epsilon), line_1])
    .eq(d / b, "the L1 norm is d")
    .eq(epsilon * sp.sqrt(d), "the L2 norm is √d")
)

# %% [markdown] tags=["fragment"]
# So independent Laplace noise needs the L1 norm. Other noise fits other norms.
# Gaussian noise fits L2, with a weaker promise. The elective
# [lesson 13](13_gaussian.ipynb) gives the full answer.

# %% [markdown]
# ### 4. Why does the norm fall as p grows?
#
# L1 and L2 belong to one family. For $p \ge 1$, the **Lp norm** is
# $\|x\|_p = (|x_1|^p + \dots + |x_d|^p)^{1/p}$. (Here $p$ is an exponent, not a probability.) Try
# it on the vector $(3, 4, 12)$.

# %%
for power in (1, 2, 4, np.inf):
    print(f"p = {power:<3}  norm {np.linalg.norm([3, 4, 12], power):.2f}")

# %% [markdown]
# A higher power gives more weight to the largest entry, until only that entry counts. *Going
# further* proves that the norm never rises with $p$. So L1 is the largest of these norms, and using
# another in our scale can only give too little noise, never too much.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# ### Exercise 2.1 (derive): The attacker's chances
#
# A true answer is either 0 or $\Delta f$, each with probability $1/2$. It is released with Laplace
# noise of scale $\Delta f/\varepsilon$, and an attacker guesses whichever is nearer to the output.
# What is the chance of a right guess? Give a sympy formula in `epsilon`.
#
# <details><summary>Hint</summary>
#
# The guess is wrong when the noise goes more than halfway towards the other answer. Integrate the
# density over that one tail.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
wrong = sp.integrate(exp(-y / b) / (2 * b), (y, Delta_f / 2, oo))
chance = 1 - wrong.subs(b, Delta_f / epsilon)
### END SOLUTION

# %% tags=["check"]
pk.check("2.1", chance)

# %% [markdown] tags=["solution"]
# **Solution.** By symmetry, take the truth to be 0. The tail beyond $\Delta f/2$ has mass
# $\tfrac12 e^{-\Delta f/(2b)}$, so the chance is $1 - \tfrac12 e^{-\varepsilon/2}$. It tends to a
# coin toss as $\varepsilon \to 0$, and is about 70% at $\varepsilon = 1$.

# %% [markdown] tags=["exercise"]
# ### Exercise 2.2 (derive): Your own proof, for a group
#
# Two tables differ in $k$ people, so the shift has L1 norm at most $k\,\Delta f$. `P` and `Q` are
# the two joint densities, and `merged` holds their forms as single exponentials. Build a `pk.Chain`
# from `Q / P` to `exp(k * epsilon)` that proves $Q/P \le e^{k\varepsilon}$, assuming only the
# premises below. Note that the ratio is the other way up from the lesson's.
#
# <details><summary>Hint</summary>
#
# Follow lines (2) to (5). The gap changes sign, so you need the triangle inequality for the new
# gap, summed with `rules.sum_pointwise`.
#
# </details>

# %% tags=["answer"]
premises = [l1_norm <= k * Delta_f, Eq(b, Delta_f / epsilon)]
### BEGIN SOLUTION
back = abs(Y[i]) - abs(Y[i] - Delta[i])
back_summed = rules.sum_pointwise(back <= abs(Delta[i]), coordinates)
proof = (
    pk.Chain(Q / P, given=premises)
    .eq(exp(Sum(back, coordinates) / b), "the constants cancel", using=merged)
    .le(exp(l1_norm / b), "triangle inequality", using=back_summed)
    .le(exp(k * Delta_f / b), "k people")
    .eq(exp(k * epsilon), "choice of scale")
)
### END SOLUTION

# %% tags=["check"]
pk.check("2.2", proof)

# %% [markdown] tags=["solution"]
# **Solution.** The triangle inequality also gives $|y_i| \le |y_i - \Delta_i| + |\Delta_i|$, so the
# reversed gap has the same bound. Only the sensitivity line changes. With $k = 1$ this is the lower
# edge of the band, proved directly.

# %% [markdown] tags=["exercise"]
# ### Exercise 2.3 (find the mistake): Half the noise for free
#
# Some notes argue: "With $b = \Delta f/\varepsilon$, the ratio $\Pr[M(D) = y]/\Pr[M(D') = y]$ is at
# most $\exp\big(\tfrac{\varepsilon}{2\Delta f}\sum_i |\Delta_i|\big) \le e^{\varepsilon/2}$. So
# $b = \Delta f/(2\varepsilon)$ is enough for $\varepsilon$-DP."
#
# What does that smaller scale really spend, as a formula in `epsilon`? Then refute the notes from
# the definition. With $\Delta f = \varepsilon = 1$ and true answers 0 and 1, give an interval
# `(low, high)` whose probability is more than $e$ times as large on one table as on the other.
#
# <details><summary>Hint</summary>
#
# Put the new scale into line (5). For the interval, recall where the bound is reached.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
really_spends = 2 * epsilon
interval = (-1, 0)
### END SOLUTION

# %% tags=["check"]
pk.check("2.3", really_spends, interval)

# %% [markdown] tags=["solution"]
# **Solution.** The 2 never reaches the exponent, so the loss reaches $\Delta f/b = 2\varepsilon$.
# It does so at every $y \le 0$, so any interval there is $e^2$ times as likely when the answer is
# 0. A single point would not do, since the notes' two "probabilities" are both 0.

# %% [markdown] tags=["exercise"]
# ### Exercise 2.4 (build): Many counts at once
#
# A survey has $d$ yes-or-no questions, and one person may say yes to any number of them. The array
# `totals` holds the $d$ counts of yes. Return `size` independent $\varepsilon$-DP releases of it,
# one in each row, with no more Laplace noise than is needed.
#
# <details><summary>Hint</summary>
#
# This is not a histogram. What is the worst shift, and what is its norm? How many separate draws of
# noise does one release need?
#
# </details>


# %% tags=["answer"]
def release_totals(totals, epsilon, size, rng):
    ### BEGIN SOLUTION
    d = len(totals)
    return totals + rng.laplace(0, d / epsilon, (size, d))
    ### END SOLUTION


# %% tags=["check"]
pk.check("2.4", release_totals)

# %% [markdown] tags=["solution"]
# **Solution.** Someone who says yes to everything shifts the totals by $(1, \dots, 1)$, with L1
# norm $d$. So $b = d/\varepsilon$, and each of the $d$ coordinates needs a draw of its own.

# %% [markdown] tags=["exercise"]
# ### Exercise 2.5 (design): A scale for each coordinate
#
# You release a head count and a total of earnings clipped to $[0, 80]$, so one person shifts the
# pair by up to $(1, 80)$. One shared scale would ruin the count. Choose a Laplace scale for each,
# so that the pair is $\varepsilon$-DP with $\varepsilon = 1$, the count's noise has a standard
# deviation of at most 10, and the total's at most 140.
#
# <details><summary>Hint</summary>
#
# Redo lines (2) and (3) on paper with $b_i$ in place of $b$. The constants still cancel. What bound
# on the loss do you get?
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
b_count, b_total = 7, 95
### END SOLUTION

# %% tags=["check"]
pk.check("2.5", b_count, b_total)

# %% [markdown] tags=["solution"]
# **Solution.** The loss is at most $\sum_i |\Delta_i|/b_i$, here $1/b_1 + 80/b_2$. The standard
# deviation is $\sqrt2\,b$, so we need $b_1 \le 7.07$ and $b_2 \le 98.99$. The scales 7 and 95 spend
# $0.143 + 0.842 = 0.985$. Each coordinate uses up a part of the budget, and the parts add: a first
# example of composition.

# %% [markdown] tags=["question"]
# ### Question 2.A (pen and paper, 6 marks)
#
# To avoid negative counts, a curator adds noise that is never negative. Its density is
# $\varepsilon e^{-\varepsilon z}$ for $z \ge 0$, and 0 for $z < 0$. The true count is 0 on $D$ and
# 1 on $D'$.
#
# 1. Write down the densities $P$ and $Q$ of the output, and find the privacy loss for $y \ge 1$.
#    (3 marks)
# 2. Show from the definition that this is not $\varepsilon'$-DP for any $\varepsilon'$. At
#    $\varepsilon = 1$, if the table is $D$, how often does the output reveal this with certainty?
#    (3 marks)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. $P(y) = \varepsilon e^{-\varepsilon y}$ for $y \ge 0$ (1 mark).
#    $Q(y) = \varepsilon e^{-\varepsilon(y - 1)}$ for $y \ge 1$, and 0 below 1 (1 mark). The loss is
#    $-\varepsilon$ at every $y \ge 1$ (1 mark).
# 2. Take the set $S = [0, 1)$, not a single output (1 mark). It has probability
#    $1 - e^{-\varepsilon} > 0$ on $D$ and 0 on $D'$, so no factor $e^{\varepsilon'}$ is enough
#    (1 mark). On $D$ this happens with probability $1 - 1/e \approx 0.63$ (1 mark).

# %% [markdown] tags=["question"]
# ### Question 2.B (pen and paper, 6 marks)
#
# A count has sensitivity 1. To keep it a whole number, we add an integer $Z$ with
# $\Pr[Z = z] = c\,e^{-\varepsilon|z|}$ for every integer $z$.
#
# 1. Find $c$, and its value at $\varepsilon = \ln 2$. (2 marks)
# 2. Prove that the release is $\varepsilon$-DP. (4 marks)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. With $t = e^{-\varepsilon}$, the probabilities add up to $c\,(1 + 2t/(1 - t)) = 1$ (1 mark). So
#    $c = (1 - t)/(1 + t)$, which is $1/3$ at $t = 1/2$ (1 mark).
# 2. On true counts $x$ and $x'$, an output $y$ has probabilities $c\,e^{-\varepsilon|y - x|}$ and
#    $c\,e^{-\varepsilon|y - x'|}$ (1 mark). The constant cancels, leaving the ratio
#    $e^{\varepsilon(|y - x'| - |y - x|)}$ (1 mark). By the triangle inequality the bracket is at
#    most $|x - x'| \le 1$ (1 mark). Sum over the outputs in any set $S$ (1 mark).

# %% [markdown] tags=["slide"]
# ## Summary
#
# - Independent noise makes the density a product. The triangle inequality removes the output from
#   the ratio. The loss is at most the L1 norm of the shift over $b$, which is at most
#   $\varepsilon$.
# - Integrating turns the bound on densities into one on probabilities. The bound is reached.
# - The Laplace distribution has mass 1, mean $\mu$ and variance $2b^2$.
# - The data needs only bounded sensitivity. This noise needs independence and the L1 norm: a scale
#   from L2 can cost $\varepsilon\sqrt d$.

# %% [markdown]
# ## Going further
#
# ### Checking the integration in line (6)
#
# One more trusted rule says that integrating both sides keeps an inequality. Here it is with the
# code's two densities, for $d = 1$ and a shift of $\mu$. The first integral is $\Pr[M(D) \in S]$,
# and the last is $\Pr[M(D') \in S]$.

# %%
density = exp(-abs(y - mu) / b) / (2 * b)
agrees = pk.match(from_code, density, "laplace on the answer μ", given=scale)
line, inside = (y, -oo, oo), sp.Function("1_S", nonnegative=True)(y)
on_D, on_other = inside * density.subs(mu, 0), inside * density
pointwise = pk.prove(on_D <= exp(epsilon) * on_other, given=[abs(mu) <= Delta_f, scale, agrees])
integrated = rules.integrate_pointwise(pointwise, line)
on_sets = (
    pk.Chain(Integral(on_D, line))
    .le(Integral(exp(epsilon) * on_other, line), using=integrated, name=6)
    .eq(exp(epsilon) * Integral(on_other, line), "take out the constant")
)
on_sets

# %% [markdown]
# For larger $d$, integrate over $y_1$, then $y_2$, and so on. After some rounds, call what is left
# of $1_S\,P$ and $1_S\,Q$ by the names $g$ and $h$. We know that $g \le e^\varepsilon h$ before the
# first round. The checker proves that one more round, over a coordinate $y$, keeps *the same*
# factor.

# %%
g, h = sp.Function("g", nonnegative=True), sp.Function("h", nonnegative=True)
hypothesis = g(y) <= exp(epsilon) * h(y)
one_round = rules.integrate_pointwise(hypothesis, line, given=hypothesis)
(
    pk.Chain(Integral(g(y), line))
    .le(Integral(exp(epsilon) * h(y), line), using=one_round)
    .eq(exp(epsilon) * Integral(h(y), line), "take out the constant")
)

# %% [markdown]
# After $d$ rounds no coordinate is left, and $g$ and $h$ are the two probabilities. This induction
# is our own argument: the checker proves only its step.

# %% [markdown] tags=["theorem"]
# ### Mass, mean and variance
#
# > **Lemma (Laplace distribution).** For $b > 0$, the density $P(y) = e^{-|y - \mu|/b}/(2b)$ has
# > total mass 1, mean $\mu$ and variance $2b^2$.

# %% [markdown] tags=["proof"]
# **Idea.** Move the centre to 0. The two halves of the curve are then mirror images.
#
# **Proof.** Shift $y$ by $\mu$, and write $P_0(y) = e^{-|y|/b}/(2b)$. For the mass,
#
# $$
# \begin{aligned}
# \textstyle\int P &= \textstyle\int_0^\infty e^{-y/b}/b\,dy && (1)\ \text{two equal halves} \\
# &= 1 && (2)\ \text{integrate the exponential}
# \end{aligned}
# $$
#
# For the mean, the two halves of $y\,P_0(y)$ have opposite signs, and cancel.
#
# $$
# \begin{aligned}
# \textstyle\int y\,P &= \textstyle\int (y + \mu)\,P_0 && (3)\ \text{shift the centre} \\
# &= \mu \textstyle\int P_0 = \mu && (4)\ \text{the halves cancel}
# \end{aligned}
# $$
#
# For the variance, integrate by parts twice. The boundary terms are 0 each time.
#
# $$
# \begin{aligned}
# \textstyle\int (y - \mu)^2 P &= \textstyle\int_0^\infty y^2 e^{-y/b}/b\,dy
# && (5)\ \text{two equal halves} \\
# &= \textstyle\int_0^\infty 2y\,e^{-y/b}\,dy && (6)\ \text{by parts} \\
# &= \textstyle\int_0^\infty 2b\,e^{-y/b}\,dy && (7)\ \text{by parts} \\
# &= 2b^2 && (8)\ \text{integrate the exponential}
# \end{aligned}
# $$
#
# These are the three values in the lemma. ∎

# %%
noise, right_half = density.subs(mu, 0), (y, 0, oo)
(
    pk.Chain(Integral(density, line), given=agrees)
    .eq(Integral(exp(-y / b) / b, right_half), "two equal halves", name=1)
    .eq(1, "integrate the exponential", name=2)
)

# %%
(
    pk.Chain(Integral(y * density, line), given=agrees)
    .eq(Integral((y + mu) * noise, line), "shift the centre", name=3)
    .eq(mu * Integral(noise, line), "the halves cancel", name=4)
    .eq(mu)
)

# %%
(
    pk.Chain(Integral((y - mu) ** 2 * density, line), given=agrees)
    .eq(Integral(y**2 * exp(-y / b) / b, right_half), "two equal halves", name=5)
    .eq(Integral(2 * y * exp(-y / b), right_half), "by parts", name=6)
    .eq(Integral(2 * b * exp(-y / b), right_half), "by parts", name=7)
    .eq(2 * b**2, "integrate the exponential", name=8)
)

# %% [markdown]
# So the release is unbiased. With $b = \Delta f/\varepsilon$, half the budget gives four times the
# variance.

# %% [markdown] tags=["theorem"]
# ### The Lp norm never rises with p
#
# > **Lemma (norms).** Let $\|x\|_p = (\sum_i |x_i|^p)^{1/p}$. If $1 \le p \le q$, then
# > $\|x\|_q \le \|x\|_p$ for every vector $x$.

# %% [markdown] tags=["proof"]
# **Idea.** Rescale so that no entry is above 1. A higher power makes such a number no larger.
#
# **Proof.** For $x = 0$ both norms are 0. Otherwise, multiplying $x$ by a positive number
# multiplies both norms by that number, so we may assume that $\|x\|_p = 1$. The sizes $s_i = |x_i|$
# then have $p$-th powers that add up to 1, so none is above 1.
#
# $$
# \begin{aligned}
# \textstyle\sum_i s_i^q &\le \textstyle\sum_i s_i^p && (1)\ \text{no size is above 1} \\
# &= 1 && (2)\ \text{the rescaling}
# \end{aligned}
# $$
#
# Taking the $q$-th root gives $\|x\|_q \le 1 = \|x\|_p$. ∎

# %%
size = sp.IndexedBase("s", nonnegative=True)
smaller = pk.prove(size[i] ** q <= size[i] ** p, given=[size[i] <= 1, p <= q])
p_sum, q_sum = Sum(size[i] ** p, coordinates), Sum(size[i] ** q, coordinates)
(
    pk.Chain(q_sum, given=Eq(p_sum, 1))
    .le(p_sum, "no size is above 1", using=rules.sum_pointwise(smaller, coordinates), name=1)
    .eq(1, "the rescaling", name=2)
)

# %% [markdown]
# ## Further reading
#
# - C. Dwork and A. Roth, *The Algorithmic Foundations of Differential Privacy*, 2014: this proof,
#   and the Gaussian mechanism, for which L2 is the right norm.
# - D. Kifer and A. Machanavajjhala, "No Free Lunch in Data Privacy", SIGMOD 2011: what correlated
#   records do to the promise.
# - I. Mironov, "On Significance of the Least Significant Bits for Differential Privacy", CCS 2012.
#   Our proof is about real numbers, and floating-point noise such as this kit's can leak.
#
# Next: [3. Randomized response for many answers](03_grr.ipynb)
