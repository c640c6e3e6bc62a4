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
# - derive the mass, mean and variance of the Laplace distribution;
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

line, right_half = (y, -oo, oo), (y, 0, oo)  # two ranges to integrate over

# %% [markdown] tags=["class"]
# ## The proof in a picture
#
# Take a query $f$ whose answer is one number, and two neighbouring tables $D$ and $D'$. Call the
# density of the noisy output $P$ on the first table and $Q$ on the second. They are the same curve,
# shifted by at most the sensitivity $\Delta f$.

# %% [markdown] tags=["slide", "class"]
# > **Definition (privacy loss).** Let $P$ and $Q$ be the output's densities on neighbouring tables
# > $D$ and $D'$. The privacy loss at an output $y$ is $\ln\big(P(y)/Q(y)\big)$.
#
# It is the evidence that $y$ gives for $D$ against $D'$. We want it between $-\varepsilon$ and
# $\varepsilon$ for every $y$.

# %% [markdown] tags=["slide", "class"]
# **Predict.** Let the true answers be 0 and 1. Is an output of −5 stronger evidence for 0 than an
# output of −1, weaker, or the same? Decide first, then move the shift from 0 to 1.

# %% tags=["fragment", "class"]
figures.two_densities(shift=0)

# %% [markdown] tags=["slide", "class"]
# <details><summary>Answer</summary>
#
# It is the same: outside the two centres, the loss is flat. Both tails fall at the same exponential
# rate, so their ratio stops changing. That is the reason for choosing this noise.
#
# </details>

# %% [markdown] tags=["class"]
# - **Keep the shift at 1, and move ε.** The densities change shape. Watch the loss against the
#   band.
# - **Move the shift to 2.** One person now moves the answer by more than $\Delta f$, and the
#   promise breaks.
# - **Choose Gaussian noise.** The densities look similar, but the loss has no bound. Gaussian noise
#   is not $\varepsilon$-DP for any $\varepsilon$. It needs a weaker promise, which
#   [lesson 5](05_composition.ipynb) introduces.

# %% [markdown] tags=["slide", "class"]
# ## The code and its density
#
# The proof is about this function, the library's own, which you used in lesson 1.

# %% tags=["library", "setup", "fragment", "class"]
from pckv_lib.mechanisms.laplace import laplace

# %% [markdown] tags=["fragment", "class"]
# `pk.law` reads from it the density of an output $y$, when the true answer is $\mu$. To make the
# formula short, we write $b$ for $\Delta f/\varepsilon$.

# %% tags=["setup", "fragment", "class"]
from_code = pk.law(laplace, mu, epsilon, Delta_f).density(y)
density = from_code.subs(Delta_f, b * epsilon)
density

# %% [markdown] tags=["class"]
# This is the **Laplace distribution**, with centre $\mu$ and scale $b$. The proof starts from
# `density`, so a change to the function changes the proof.

# %% [markdown] tags=["slide", "class"]
# ## The proof, for every d
#
# > **Theorem (Laplace mechanism).** Let $f$ map tables to $d$ numbers, with
# > $\|f(D) - f(D')\|_1 \le \Delta f$ for all neighbours. Let $M(D)$ be $f(D)$ plus independent
# > Laplace noise of scale $b = \Delta f/\varepsilon$ in each coordinate. Then for all neighbours
# > and every set $S$ of outputs, $\Pr[M(D) \in S] \le e^\varepsilon \Pr[M(D') \in S]$.

# %% [markdown] tags=["class"]
# We keep $d$ as a symbol. The checker proves the algebra. It takes on trust three general rules
# about products, sums and integrals, and marks each line that uses one.

# %% [markdown] tags=["slide", "class"]
# ### Step 1: move the origin
#
# Fix any two neighbours. The density depends only on the distance from its centre, so we may
# measure everything from $f(D)$. Then $f(D) = 0$, and $f(D') = (\Delta_1, \dots, \Delta_d)$ is the
# **shift** that one person causes. The output is $(y_1, \dots, y_d)$.

# %% [markdown] tags=["class"]
# We assume just two things, our **premises**: `sensitivity` bounds the shift, and `scale` says what
# $b$ stands for.

# %% tags=["setup", "class"]
Y, Delta = sp.IndexedBase("y", real=True), sp.IndexedBase("Delta", real=True)
coordinates = (i, 1, d)
l1_norm = Sum(abs(Delta[i]), coordinates)

sensitivity = l1_norm <= Delta_f
scale = Eq(b, Delta_f / epsilon)

# %% [markdown] tags=["slide", "class"]
# ### Step 2: write down the two densities
#
# Each coordinate has its own independent noise, so the joint density is a product. Multiplying
# exponentials adds their exponents: that is our first trusted rule. Here is $Q$. For $P$, put 0 in
# place of each $\Delta_i$.

# %% tags=["setup", "fragment", "class"]
P = Product(density.subs({y: Y[i], mu: 0}), coordinates)
Q = Product(density.subs({y: Y[i], mu: Delta[i]}), coordinates)
merged = [rules.product_of_exponentials(P), rules.product_of_exponentials(Q)]
merged[1]

# %% [markdown] tags=["class"]
# We wrote that product ourselves, because code can only run with a number for $d$. So we compare it
# with the code at $d = 2$. For larger $d$, we rely on numpy drawing each entry's noise in the same
# way.

# %% tags=["class"]
joint = pk.law(laplace, np.array([Delta[1], Delta[2]]), epsilon, Delta_f).density(Y[1], Y[2])
pk.prove(Eq(joint, Q.subs(d, 2)), given=scale)

# %% [markdown] tags=["slide", "class"]
# ### Step 3: divide
#
# Both densities have the factor $(2b)^{-d}$, which cancels. For each coordinate, the exponent keeps
# a **gap**, $|y_i - \Delta_i| - |y_i|$. It says how much further $y_i$ is from one centre than from
# the other.

# %% [markdown] tags=["class"]
# In the code, `using` gives a line the facts that we have already proved.

# %% tags=["fragment", "class"]
gap = abs(Y[i] - Delta[i]) - abs(Y[i])
ratio = pk.Chain(P / Q, given=[sensitivity, scale]).eq(
    exp(Sum(gap, coordinates) / b), "the constants cancel", using=merged
)
ratio

# %% [markdown] tags=["slide", "class"]
# ### Step 4: the triangle inequality
#
# This is the main step. Going from $y_i$ to $\Delta_i$ directly is no longer than going through 0,
# so $|y_i - \Delta_i| \le |y_i| + |\Delta_i|$. The checker proves it by trying every case of the
# signs.

# %% tags=["fragment", "class"]
triangle = pk.prove(gap <= abs(Delta[i]))
triangle

# %% [markdown] tags=["fragment", "class"]
# The output $y_i$ is not on the right side, so one bound covers every output. Our second trusted
# rule adds up the $d$ inequalities.

# %% tags=["fragment", "class"]
summed = rules.sum_pointwise(triangle, coordinates)
summed

# %% [markdown] tags=["slide", "class"]
# ### Step 5: use the two premises
#
# The right side is the L1 norm of the shift. Sensitivity is *defined* to bound that norm, and the
# scale is *chosen* to turn that bound into $\varepsilon$.

# %% [markdown] tags=["class"]
# We add three lines to the chain of step 3. `.le` adds a line with $\le$.

# %% tags=["slide", "class"]
bounded = (
    ratio.le(exp(l1_norm / b), "triangle inequality", using=summed)
    .le(exp(Delta_f / b), "definition of sensitivity")
    .eq(exp(epsilon), "choice of scale")
)
bounded

# %% [markdown] tags=["class"]
# **Try it.** Each of these changes causes a refusal. Run the cells again from the one that you
# changed, and read the note. Then put it back.
#
# 1. Remove `sensitivity` from the `given` of step 3. Which line is refused?
# 2. In `laplace`, halve the noise: `scale = sensitivity / (2 * epsilon)`. Which step fails first?

# %% [markdown] tags=["slide", "class"]
# ### Step 6: from densities to probabilities
#
# The theorem is about probabilities. A probability is the *integral* of a density over a set $S$.
# Let $1_S$ be 1 at outputs in $S$ and 0 elsewhere, so that $\Pr[M(D) \in S] = \int 1_S\,P$.
# Multiplying by $1_S$ keeps the inequality of step 5, since $1_S$ is never negative.

# %% tags=["fragment", "class"]
in_S = sp.Symbol("1_S", nonnegative=True)  # its value at the output y
pk.prove(in_S * P <= exp(epsilon) * in_S * Q, given=bounded)

# %% [markdown] tags=["slide", "class"]
# Our third trusted rule says that integrating both sides keeps an inequality. Here it is with the
# code's two densities, for $d = 1$ and a shift of $\mu$. The first integral is $\Pr[M(D) \in S]$,
# and the last is $\Pr[M(D') \in S]$.

# %% tags=["fragment", "class"]
inside = sp.Function("1_S", nonnegative=True)(y)
on_D, on_other = inside * density.subs(mu, 0), inside * density
pointwise = pk.prove(on_D <= exp(epsilon) * on_other, given=[abs(mu) <= Delta_f, scale])
integrated = rules.integrate_pointwise(pointwise, line)
on_sets = (
    pk.Chain(Integral(on_D, line))
    .le(Integral(exp(epsilon) * on_other, line), using=integrated)
    .eq(exp(epsilon) * Integral(on_other, line), "take out the constant")
)
on_sets

# %% [markdown] tags=["slide", "class"]
# For larger $d$, start from the inequality for $P$ and $Q$ above, and integrate over $y_1$, then
# $y_2$, and so on. Each round keeps *the same* factor $e^\varepsilon$. This repetition is our own
# argument, by induction; *Going further* checks its step. After $d$ rounds,
#
# $$
# \Pr[M(D) \in S] = \int 1_S\,P \;\le\; e^\varepsilon \int 1_S\,Q = e^\varepsilon \Pr[M(D') \in S].
# $$

# %% [markdown] tags=["fragment", "class"]
# We fixed *any* two neighbours, so this also holds with $D$ and $D'$ exchanged. That is the lower
# edge of the band in the picture, and the end of the proof. ∎

# %% [markdown] tags=["slide"]
# ## Is less noise enough?
#
# Only two lines of step 5 were inequalities. The sensitivity line is an equality for the worst
# neighbours. The triangle line is an equality when 0 lies between each $y_i$ and $\Delta_i$, that
# is, when $y_i\Delta_i \le 0$.

# %% tags=["fragment"]
no_slack = pk.prove(Eq(gap, abs(Delta[i])), given=Y[i] * Delta[i] <= 0)
far_side = rules.sum_pointwise(no_slack, coordinates)
(
    pk.Chain(P / Q, given=[Eq(l1_norm, Delta_f), scale])
    .eq(exp(l1_norm / b), using=[merged, far_side])
    .eq(exp(epsilon), "the worst neighbours")
)

# %% [markdown] tags=["fragment"]
# The bound is reached on a whole region of outputs: the flat part of the picture. Any smaller scale
# would spend more than $\varepsilon$.

# %% [markdown] tags=["slide"]
# ## Mass, mean and variance
#
# Lesson 1 also claimed that the noise has mean 0 and variance $2b^2$. First, a density must have
# total **mass** 1. To integrate an absolute value, move its corner to 0 and treat the two sides
# separately.

# %% tags=["fragment"]
noise = density.subs(mu, 0)
(
    pk.Chain(Integral(density, line))
    .eq(Integral(noise, line), "shift y by μ")
    .eq(Integral(exp(-y / b) / b, right_half), "two equal halves")
    .eq(1, "an antiderivative is −exp(−y/b)")
)

# %% [markdown] tags=["slide"]
# That explains the 2 in $2b$: there are two halves. Next comes the **mean** of the output.

# %% tags=["fragment"]
(
    pk.Chain(Integral(y * density, line))
    .eq(Integral((y + mu) * noise, line), "shift y by μ")
    .eq(mu * Integral(noise, line), "y times the noise density is odd")
    .eq(mu, "the mass is 1")
)

# %% [markdown] tags=["slide"]
# The release is unbiased. Its **variance** takes two integrations by parts.

# %% tags=["fragment"]
(
    pk.Chain(Integral((y - mu) ** 2 * density, line))
    .eq(Integral(y**2 * exp(-y / b) / b, right_half), "shift; two equal halves")
    .eq(Integral(2 * y * exp(-y / b), right_half), "by parts")
    .eq(Integral(2 * b * exp(-y / b), right_half), "by parts again")
    .eq(2 * b**2)
)

# %% [markdown]
# With $b = \Delta f/\varepsilon$, half the budget gives four times the variance.

# %% [markdown]
# ## Check it against a simulation
#
# The theorem speaks of sets, so let us test it on sets. We run `laplace` a million times on each of
# two neighbours, with true answers 0 and 1 and $\varepsilon = \Delta f = 1$. We count the outputs
# in each of 28 bins.

# %%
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
# The ratio is sometimes written with $\varepsilon/(2\Delta f)$ in its exponent, as if the 2 of
# $1/(2b)$ had moved there. The mechanism would then spend only $\varepsilon/2$. We add that line to
# the chain of step 3.

# %% tags=["fragment"]
try:
    display(ratio.eq(exp(epsilon * Sum(gap, coordinates) / (2 * Delta_f))))
except pk.ProofError as refusal:
    display(refusal)

# %% [markdown]
# Compare the two sides in the refusal: the true ratio is the *square* of the claimed one. The 2
# belongs to the constant in front of each density, and cancels with it. Delete `2 *` from the cell,
# and the line is accepted.
#
# A second mistake is to skip step 6, and write $\Pr[M(D) = y]$ for the density. Look at both, at
# the centre of a narrow Laplace distribution.

# %%
narrow = noise.subs(b, sp.Rational(1, 10))
print("density at 0:            ", narrow.subs(y, 0))
print("probability of exactly 0:", sp.integrate(narrow, (y, 0, 0)))

# %% [markdown]
# A probability cannot be 5. And every single output has probability 0. So a "proof" about single
# outputs shows only that $0 \le e^\varepsilon \cdot 0$. That is true of any continuous noise,
# however small.

# %% [markdown]
# ## Four questions
#
# ### 1. Is it ordinary addition? Must the data follow some distribution?
#
# It is ordinary addition, and the data can be anything. The tables entered the proof only through
# the shift. For a numerical check, we compute the largest loss from the two densities, on a grid of
# outputs.

# %%
density_at = sp.lambdify((y, mu, b), density)  # the formula as a numpy function


def worst_loss(answer, other, b):
    outputs = np.linspace(min(answer, other) - 5 * b, max(answer, other) + 5 * b, 999)
    return abs(np.log(density_at(outputs, answer, b) / density_at(outputs, other, b))).max()


# %% [markdown]
# Take sums over three very different tables. The noise is meant for $\Delta f = 10$ and
# $\varepsilon = 0.5$, so $b = 20$. To each table we add one person, whose value is 1,000.

# %%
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
# Of the *noise* in different coordinates, not of the people. Suppose that we add the same draw to
# two counts. They are (40, 25) with you, and (39, 25) without you.


# %% tags=["fragment"]
def shared_noise(answer, epsilon, rng):
    return np.array(answer) + rng.laplace(0, 1 / epsilon)


for answer in [(40, 25), (40, 25), (39, 25), (39, 25)]:
    first, second = shared_noise(answer, 1, rng)
    print(f"true {answer}: {first:.2f} - {second:.2f} = {first - second:.2f}")

# %% [markdown] tags=["slide"]
# Each count looks properly noisy. But their difference is exact, and it shows which table was used
# every time. Step 2 is false for this mechanism, and `pk.verify` finds the same leak.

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
# The loss is $k\varepsilon$. This is **group privacy**, and you will prove it in exercise 2.2.

# %% [markdown]
# ### 3. May the sensitivity use another norm?
#
# The **L2 norm** is ordinary distance: $\|x\|_2 = \sqrt{x_1^2 + \dots + x_d^2}$. It is never larger
# than the L1 norm, so it would let us add less noise. Suppose that one person can add 1 to each of
# $d$ counts.

# %% [markdown] tags=["slide"]
# **Predict.** The shift is $(1, \dots, 1)$, and we set $b$ to its L2 norm divided by $\varepsilon$.
# With $d = 100$ and $\varepsilon = 1$, what is the worst loss: 1, 10 or 100? Decide first, then
# raise d.

# %% tags=["fragment"]
figures.norms(d=1)

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# It is 10. The L2 norm is 10, so $b = 10$. But the loss reaches the L1 norm, 100, divided by $b$.
# This is not only about rare outputs: on the right, roughly a third of ordinary releases leave the
# band.
#
# At $d = 1$ the two norms agree, so a test in one dimension would never find this mistake.
#
# </details>

# %% [markdown] tags=["slide"]
# We proved that the loss reaches the L1 norm divided by $b$, however we chose $b$. Here is the
# result for every $d$.

# %% tags=["fragment"]
ones = Sum(1, coordinates)  # the sum of |1|, and also of 1², over d coordinates
(
    pk.Chain(ones / b, given=Eq(b, sp.sqrt(ones) / epsilon))
    .eq(d / b, "the L1 norm is d")
    .eq(epsilon * sp.sqrt(d), "the L2 norm is √d")
)

# %% [markdown] tags=["slide"]
# So the answer is no **for this noise**: independent Laplace noise needs the L1 norm. Other noise
# fits other norms. Gaussian noise fits L2, with a weaker promise. The elective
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
# Follow steps 3 to 5. The gap changes sign, so you need the triangle inequality for the new gap,
# summed with `rules.sum_pointwise`.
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
# Put the new scale into step 5. For the interval, recall where the bound is reached.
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
# Redo steps 3 and 4 on paper with $b_i$ in place of $b$. The constants still cancel. What bound on
# the loss do you get?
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
# ### The induction in step 6
#
# After some coordinates are integrated, call what is left of $1_S\,P$ and $1_S\,Q$ by the names $g$
# and $h$. The induction hypothesis is $g \le e^\varepsilon h$. Step 6 proved it, for every $d$,
# before the first round. Now integrate over one more coordinate $y$, while the others stay fixed.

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
# The result has the same form as the hypothesis, with one coordinate fewer. After $d$ rounds no
# coordinate is left, and $g$ and $h$ are the two probabilities.
#
# ### The Lp norm never rises with p
#
# Take exponents $q \ge p$ and any $x \ne 0$. Multiplying $x$ by a positive number multiplies every
# norm by that number, so we may assume that $\|x\|_p = 1$. The sizes $s_i = |x_i|$ then have $p$-th
# powers that add up to 1, so none is above 1. A higher power makes such a number no larger.

# %%
size = sp.IndexedBase("s", nonnegative=True)
smaller = pk.prove(size[i] ** q <= size[i] ** p, given=[size[i] <= 1, p <= q])
p_sum, q_sum = Sum(size[i] ** p, coordinates), Sum(size[i] ** q, coordinates)
(
    pk.Chain(q_sum, given=Eq(p_sum, 1))
    .le(p_sum, using=rules.sum_pointwise(smaller, coordinates))
    .eq(1, "the rescaling")
)

# %% [markdown]
# Taking the $q$-th root gives $\|x\|_q \le 1 = \|x\|_p$.
#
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
