# %% [markdown] tags=["slide"]
# # 3. Randomized response for many answers
#
# How much education do American workers have? In lesson 1, a curator collected every answer and
# published a noisy histogram. But a curator's data can be stolen, sold or demanded by a court. Can
# we draw the histogram when **nobody** sees a true answer, and what does that cost?

# %% [markdown] tags=["slide"]
# **Time:** 70 minutes, without *Going further*
#
# **You will be able to:**
#
# - say what changes when trust moves from a central curator to each user's own device;
# - build generalised randomized response (GRR), and prove its guarantee from its code;
# - derive its unbiased estimator and that estimator's variance;
# - work out how many more users local privacy needs than central privacy;
# - make an explorer of your own, with matplotlib and ipywidgets.

# %% tags=["setup"]
import numpy as np
import sympy as sp
from IPython.display import display

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson03 as figures
from pckv_lib.theory import rules
from pckv_lib.theory.symbols import d, epsilon, f, n, p, q

# %% [markdown] tags=["slide"]
# ## Nobody to trust
#
# The Laplace mechanism works in the **central model**: true answers go to a curator, who adds noise
# to what is published. In the **local model**, each user adds noise before the answer leaves their
# device. What they send is a **report**. Whoever receives it is a **collector**, and needs no
# trust. The coin survey of lesson 0 worked this way.

# %% [markdown] tags=["definition", "fragment"]
# > **Definition (local differential privacy, for discrete outputs).** A mechanism $M$ turns one
# > user's value into one of a finite or countable set of reports. It is $\varepsilon$-LDP if, for
# > any two values $x, x'$ and any report $y$,
# >
# > $\displaystyle \Pr[M(x) = y] \le e^{\varepsilon} \Pr[M(x') = y]$.

# %% [markdown]
# This form is only for **discrete** outputs. There, adding the inequality over the reports in a set
# gives it for the whole set. With continuous noise, each single report has probability 0, so this
# form would say nothing. Then we must compare sets or densities, as in lesson 2.
#
# LDP is lesson 1's definition for a table with one row, under *replace* neighbours: every value is
# a neighbour of every other. It hides what you answered. It does not hide that you took part, since
# the collector sees a report arrive.
#
# From now on, $d$ is the number of possible answers, and we number them from 0 to $d - 1$. Our
# questionnaire offers $d = 12$ choices, three fewer than lesson 1's bins. Such a list must be fixed
# before anyone answers, so it is public.

# %%
levels = [6, 8, 9, 10, 11, 12, 13, 14, 16, 18, 19, 20]  # years of education
values = np.searchsorted(levels, pk.datasets.workers().education)
truth = np.bincount(values) / len(values)
print(f"{len(values):,} workers, of whom {truth[5]:.1%} have {levels[5]} years")

# %% [markdown]
# We know `truth` only because this is a simulation. We will use it to check the collector's work.

# %% [markdown] tags=["definition", "slide"]
# ## The channel
#
# > **Definition (generalised randomized response, GRR).** A user holds one of $d$ values. They
# > report the true value with probability $p$. Otherwise they report one of the **other** $d - 1$
# > values, each with probability $q$, where $q < p$.

# %% [markdown] tags=["fragment"]
# The **channel matrix** has a row for each value $x$, a column for each report $y$, and the entries
# $\Pr[M(x) = y]$. Each row adds up to 1. Privacy is about the *columns*: no entry may be more than
# $e^\varepsilon$ times another in its column.

# %% [markdown] tags=["slide"]
# **Predict.** With $\varepsilon = 1$ and 4 possible answers, a user tells the truth with
# probability 0.475. Keep $\varepsilon$, and go to 8 answers. Does a user tell the truth more often,
# less often, or just as often?

# %% tags=["fragment"]
figures.channel(d=4)

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# Less often: $p$ falls from 0.475 to 0.280, while $p/q$ stays at 2.72. The budget fixes how much
# likelier the truth is than *each* lie, and more lies share the row.
#
# ![With 8 answers, the truth has probability 0.280.](attachment:answer.png "d=8")
#
# </details>

# %% [markdown]
# Now move $\varepsilon$. At 0.1 the rows are nearly equal, so a report says almost nothing about
# its sender. At 6 the matrix is nearly diagonal, and a report is almost always true.

# %% [markdown] tags=["slide"]
# ## Building it
#
# A row of GRR's channel matrix holds one $p$ and $d - 1$ copies of $q$, and adds up to 1. We want
# as much truth as the budget allows, so we set $p = e^\varepsilon q$. With $d = 4$ and
# $e^\varepsilon = 3$, that says $3q + 3q = 1$. So $q = 1/6$ and $p = 1/2$. In general,
# $e^\varepsilon q + (d - 1)q = 1$, which gives
#
# $$
# p = \frac{e^\varepsilon}{e^\varepsilon + d - 1},\qquad q = \frac{1}{e^\varepsilon + d - 1}.
# $$
#
# With $d = 2$, this is the randomized response of lesson 0.

# %% [markdown] tags=["slide"]
# This is the library's own function. To choose a lie, think of the $d$ values on a circle. Moving
# forward by 1 to $d - 1$ steps reaches each other value once, and never the true one.

# %% tags=["library", "fragment"]
from pckv_lib.mechanisms.grr import grr

# %% [markdown] tags=["slide"]
# `pk.law` follows every path through `grr`, and gives the exact probability of each report. For
# $d = 4$ and a user who holds 0, that is the first row of the channel matrix.

# %% tags=["fragment"]
pk.law(grr, 0, epsilon, 4)

# %% [markdown] tags=["theorem", "slide"]
# ## Proving it private
#
# > **Theorem (GRR is private).** Let $\varepsilon > 0$, and let there be $d \ge 2$ values. GRR with
# > $p = e^\varepsilon/(e^\varepsilon + d - 1)$ and $q = 1/(e^\varepsilon + d - 1)$ is
# > $\varepsilon$-LDP, and no smaller budget holds.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** Every report has probability $p$ or $q$. So the ratio of two such probabilities is at
# most $p/q = e^\varepsilon$.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** Take any values $x, x'$ and any report $y$. Write $P = \Pr[M(x) = y]$ and
# $Q = \Pr[M(x') = y]$. A report is either the truth or one particular lie. So $P$ is $p$ or $q$,
# and so is $Q$. Call this fact (1). We chose $p = e^\varepsilon q$, which is larger than $q$. So
#
# $$
# \begin{aligned}
# P &\le p && (2)\ \text{the larger entry} \\
# &= e^\varepsilon q && (3)\ \text{choice of the entries} \\
# &\le e^\varepsilon Q && (4)\ \text{the smaller entry}
# \end{aligned}
# $$
#
# When $y = x$ and $x' \ne x$, we have $P = p$ and $Q = q$. Every line is then an equality, so no
# smaller budget holds. ∎

# %% [markdown]
# ### The same proof, by machine
#
# Fact (1) is about the code. `row` is one row of the matrix as the proof has it, and `pk.match`
# compares it with what `pk.law` reads from `grr`. Code needs a number for $d$, so we compare every
# row at four sizes, and show the last result. For other sizes, we rely on the formula.

# %%
chosen = [
    sp.Eq(p, sp.exp(epsilon) / (sp.exp(epsilon) + d - 1)),
    sp.Eq(q, 1 / (sp.exp(epsilon) + d - 1)),
]


def match_row(x, size):
    code = pk.law(grr, x, epsilon, size)
    row = {y: p if y == x else q for y in range(size)}
    about = f"(1), grr with d = {size}, a user who holds {x}"
    return pk.match(code, row, about, given=[chosen, sp.Eq(d, size)])


line_1 = [match_row(x, size) for size in (2, 3, 4, 12) for x in range(size)]
line_1[-1]

# %% [markdown]
# Lines (2) to (4) hold for every $d$ and every $\varepsilon$. The sign $\vee$ in the result means
# "or".

# %%
P, Q = sp.symbols("P Q", nonnegative=True)
entries = [sp.Or(sp.Eq(P, p), sp.Eq(P, q)), sp.Or(sp.Eq(Q, p), sp.Eq(Q, q))]
private = (
    pk.Chain(P, given=[entries, chosen, line_1])
    .le(p, "the larger entry", name=2)
    .eq(sp.exp(epsilon) * q, "choice of the entries", name=3)
    .le(sp.exp(epsilon) * Q, "the smaller entry", name=4)
)
private

# %% [markdown]
# **Try it.** In `grr`, change `d - 1` to `d - 2` in the line that sets `p`. Run the cells from
# there. Which line is refused, and what happens to the chain? Then undo the change, and run them
# again.
#
# ## The estimator
#
# Now every worker sends one report, at $\varepsilon = 1$.

# %% tags=["simulated"]
rng = np.random.default_rng(3)
reports = np.array([grr(value, 1.0, 12, rng) for value in values])
raw = np.bincount(reports) / len(reports)
print(f"{np.mean(reports == values):.1%} of the reports are true")
print(f"{raw[5]:.1%} of all reports say {levels[5]} years")

# %% [markdown]
# Four reports in five are lies. A third of the workers have 12 years of education, but only about a
# ninth of the reports say so. Counting is not enough. However, we know exactly how people lie, so
# we can correct for it on average.

# %% [markdown] tags=["slide"]
# Take GRR with $p = 1/2$ and $q = 1/6$, and a value that 240 of 600 users hold. We expect
# $240/2 = 120$ holders to report it, and $360/6 = 60$ others. That is 30% of the reports, for a
# value that 40% hold.
#
# A value's **frequency** $f$ is the share of the $n$ users who hold it. Let $C$ count the reports
# that name it. The share $C/n$ is about $q$ if nobody holds the value, and about $p$ if everybody
# does. So subtract $q$, and divide by $p - q$:
#
# $$
# \hat f = \frac{C/n - q}{p - q}.
# $$
#
# The hat marks an estimate. In the example, $\hat f = (0.3 - 1/6)/(1/3) = 0.4$.

# %% [markdown]
# (In lessons 1 and 2, $f$ was a query.) In code, the estimate is one line for all 12 values.

# %% tags=["slide", "simulated"]
p_12, q_12 = np.e / (np.e + 11), 1 / (np.e + 11)  # at ε = 1
estimate = (raw - q_12) / (p_12 - q_12)
figures.raw_and_corrected(levels, truth, raw, estimate)

# %% [markdown] tags=["fragment"]
# The correction brings back the shape of the workers' education, although no single report can be
# believed. A mechanism with such an estimator is called a **frequency oracle**: name a value, and
# it tells you roughly how common it is.

# %% [markdown]
# The estimate for a rare value can be below zero. You may clip it at zero for display. But clipped
# estimates are too high on average, and that error grows when you add them together.

# %% [markdown] tags=["definition", "slide"]
# ## How large is the error?
#
# > **Definition (bias, standard error, base variance).** An estimate is **unbiased** if its
# > expectation is the truth. Its **standard error** is the square root of its variance. The **base
# > variance** $V_0$ of an estimated frequency is its variance for a value that nobody holds.

# %% [markdown] tags=["theorem", "slide"]
# > **Theorem (error of a frequency oracle).** A fixed share $f$ of $n$ users hold a value.
# > Independently, each holder adds 1 to a count $C$ with probability $p$, and each other user with
# > probability $q < p$. Then $\hat f = (C/n - q)/(p - q)$ is unbiased, and
# >
# > $\displaystyle \operatorname{Var} \hat f = V_0 + f\,\frac{1-p-q}{n(p-q)}$,
# >
# > where $\displaystyle V_0 = \frac{q(1-q)}{n(p-q)^2}$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** Each user adds 0 or 1 to $C$ at random, like a coin. The coins are independent, and of
# two kinds. Their means add, and so do their variances.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** The count $C$ adds up $nf$ coins with mean $p$, and $n(1 - f)$ coins with mean $q$.
# Write $\mathrm{E}$ for an expectation.
#
# $$
# \begin{aligned}
# \mathrm{E}[C]/n &= fp + (1 - f)q && (1)\ \text{the means add} \\
# &= q + (p - q)f && (2)\ \text{collect the terms}
# \end{aligned}
# $$
#
# The estimate $\hat f$ is linear in $C$, so we may put $\mathrm{E}[C]$ in the place of $C$:
#
# $$
# \begin{aligned}
# \mathrm{E}[\hat f] &= \frac{\mathrm{E}[C]/n - q}{p - q} = f && (3)\ \text{no bias}
# \end{aligned}
# $$

# %% [markdown] tags=["proof", "slide"]
# For the variance of the count $C$, a coin with mean $p$ has variance $p(1 - p)$. We also use
# $p(1 - p) - q(1 - q) = (p - q)(1 - p - q)$.
#
# $$
# \begin{aligned}
# \operatorname{Var}(C)/n &= fp(1 - p) + (1 - f)q(1 - q) && (4)\ \text{the variances add} \\
# &= q(1 - q) + f(p - q)(1 - p - q) && (5)\ \text{collect the terms}
# \end{aligned}
# $$
#
# To get $\hat f$, we shift $C$, which does not change its variance. We also divide by $n(p - q)$,
# which divides the variance by the square of that. So we divide both terms of line (5) by
# $n(p - q)^2$.
#
# $$
# \begin{aligned}
# \operatorname{Var} \hat f &= \frac{\operatorname{Var}(C)}{n^2(p - q)^2}
# = V_0 + f\,\frac{1-p-q}{n(p-q)} && (6)\ \text{divide each term}
# \end{aligned}
# $$
#
# At $f = 0$, only $V_0$ is left. ∎

# %% [markdown]
# For the machine, each group is its size and the law of one user's coin. The checker takes on trust
# that means and variances add, and marks the lines that use this rule. First lines (1) to (3):

# %%
holders = (n * f, {1: p, 0: 1 - p})
others = (n * (1 - f), {1: q, 0: 1 - q})
C = rules.independent_sum([holders, others], given=[q < p, p < 1, f <= 1, line_1])
mean = (
    pk.Chain(C.mean / n)
    .eq(f * p + (1 - f) * q, "the means add", using=C, name=1)
    .eq(q + (p - q) * f, "collect the terms", name=2)
)
unbiased = pk.prove(sp.Eq((C.mean / n - q) / (p - q), f), given=mean, name=3)
display(mean, unbiased)

# %% [markdown]
# Then lines (4) to (6):

# %%
V_0 = q * (1 - q) / (n * (p - q) ** 2)
variance = V_0 + f * (1 - p - q) / (n * (p - q))
of_count = (
    pk.Chain(C.variance / n)
    .eq(f * p * (1 - p) + (1 - f) * q * (1 - q), "the variances add", using=C, name=4)
    .eq(q * (1 - q) + f * (p - q) * (1 - p - q), "collect the terms", name=5)
)
of_estimate = pk.prove(sp.Eq(C.variance / (n * (p - q)) ** 2, variance), given=of_count, name=6)
display(of_count, of_estimate)

# %% [markdown]
# We kept $p$ and $q$ as letters, so the next lesson can use the same theorem. Here the users are
# fixed and only their coins are random. Exercise 3.4 adds the error of sampling the users.
#
# When there are many values, most are rare, so the base variance is the term that matters. For GRR,
# it grows with $d$.

# %% [markdown] tags=["theorem", "slide"]
# > **Theorem (base variance of GRR).** With $n$ users, $d$ values and budget $\varepsilon$, GRR has
# >
# > $\displaystyle V_0 = \frac{e^\varepsilon + d - 2}{n(e^\varepsilon - 1)^2}$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** $p$ and $q$ have the same denominator, and it cancels.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** Write $Z = e^\varepsilon + d - 1$, so that GRR has $p = e^\varepsilon/Z$ and $q = 1/Z$.
# Then $q(1 - q) = (Z - 1)/Z^2$ and $p - q = (e^\varepsilon - 1)/Z$.
#
# $$
# \begin{aligned}
# V_0 = \frac{q(1-q)}{n(p-q)^2} &= \frac{Z - 1}{n(e^\varepsilon - 1)^2}
# && (1)\ \text{the denominators cancel} \\
# &= \frac{e^\varepsilon + d - 2}{n(e^\varepsilon - 1)^2} && (2)\ \text{write it out}
# \end{aligned}
# $$
#
# That is the theorem's formula. ∎

# %%
Z = sp.Symbol("Z", positive=True)
grr_V_0 = (sp.exp(epsilon) + d - 2) / (n * (sp.exp(epsilon) - 1) ** 2)
grows = (
    pk.Chain(V_0, given=[chosen, sp.Eq(Z, sp.exp(epsilon) + d - 1), line_1])
    .eq((Z - 1) / (n * (sp.exp(epsilon) - 1) ** 2), "the denominators cancel", name=1)
    .eq(grr_V_0, "write it out", name=2)
)
grows

# %% [markdown]
# ## Draw it yourself
#
# An explorer is a few lines of matplotlib. This one draws the standard error $\sqrt{V_0}$ against
# $d$. `scene` makes the axes. `draw` plots one frame, and returns its caption. `pk.Explorer` makes
# a slider for each argument of `draw`, from a list or a range `(low, high, step)`.


# %%
def scene(fig):  # runs once
    ax = fig.subplots()
    ax.set(xlim=(2, 100), xlabel="possible answers d")
    ax.set(ylim=(0, 0.16), ylabel="standard error at f = 0")
    sizes, users = np.arange(2, 101), 10_000

    def draw(epsilon):  # runs at each move of the slider
        base = (np.exp(epsilon) + sizes - 2) / (users * (np.exp(epsilon) - 1) ** 2)
        ax.plot(sizes, np.sqrt(base), color="orange", label="GRR")
        return f"With {users:,} users and 100 answers, it is {np.sqrt(base[-1]):.3f}."

    return draw


pk.Explorer(scene, alt="GRR's standard error rises with d.", epsilon=(0.5, 4, 0.25)).set(epsilon=1)

# %% [markdown]
# **Try it.** An average value has frequency $1/d$. Add
# `ax.plot(sizes, 1 / sizes, ":", label="1/d")` to `draw`. At $\varepsilon = 1$, the curves should
# cross near $d = 31$. With more answers than that, the error is larger than the frequency itself.
#
# ### The same, in plain ipywidgets
#
# `pk.Explorer` is built on **ipywidgets**, Jupyter's library of controls. You can use that
# directly, in any notebook. Make a slider and an image, and let `observe` call your function
# whenever the slider's value changes.

# %%
import io

import ipywidgets as widgets
from matplotlib.figure import Figure

slider = widgets.FloatSlider(1, min=0.5, max=4, step=0.25, description="ε")
image = widgets.Image()


def redraw(change=None):
    fig, file = Figure(figsize=(8, 3), layout="constrained"), io.BytesIO()
    draw = scene(fig)
    draw(slider.value)
    fig.savefig(file, format="png")
    image.value = file.getvalue()


slider.observe(redraw, "value")
redraw()
figures.with_still(widgets.VBox([slider, image]), image)

# %% [markdown]
# `widgets.VBox([slider, image])` alone would work as the last line. But a widget needs a running
# notebook, so `with_still` also stores its picture, for readers who have none. This version draws
# the whole figure at each move. `pk.Explorer` draws only what changed, and so follows the slider
# faster.

# %% [markdown]
# ## The library's oracle
#
# The library's `pk.GRR` does the same for many users at once. `perturb` runs on the users' devices,
# and `aggregate` and `estimate` run at the collector.

# %% tags=["simulated"]
oracle = pk.GRR(epsilon=1.0, d=12)
counts = oracle.aggregate(oracle.perturb(values, rng))
estimate = oracle.estimate(counts)
error = np.sqrt(oracle.variance(len(values), truth))
print(f"{levels[5]} years: truth {truth[5]:.3f}, estimate {estimate[5]:.3f}")
print(f"predicted standard error {error[5]:.3f}")

# %% [markdown]
# ## The cost of trusting nobody
#
# How well would a curator do? To be fair, use replace neighbours for both. Replacing a person
# lowers one count and raises another, so the histogram has sensitivity 2. Laplace noise of scale
# $b = 2/\varepsilon$ has variance $2b^2$. A share is a count divided by $n$, so its variance is
# $2b^2/n^2$. Divide GRR's base variance by that:
#
# $$
# \frac{V_0}{8/(\varepsilon n)^2}
# = n\,\frac{\varepsilon^2(e^\varepsilon + d - 2)}{8(e^\varepsilon - 1)^2}.
# $$

# %%
central = 2 * (2 / epsilon) ** 2 / n**2
grr_V_0 / central

# %% [markdown]
# The ratio of the variances is proportional to $n$. The curator adds noise to a count once, however
# many people there are. In the local model, every user adds their own.

# %% [markdown] tags=["slide"]
# **Predict.** We want a standard error of one percentage point, at $\varepsilon = 1$. With 2
# answers, a trusted curator needs 283 users, and GRR about 9,200. How many does each need with 100
# answers?

# %% tags=["fragment"]
figures.central_and_local(d=2)

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# The curator still needs 283, since its noise does not depend on $d$. GRR needs about 347,000. (The
# local line is for an average value, $f = 1/d$.)
#
# The central error falls like $1/n$, and the local error like $1/\sqrt n$. Move $\varepsilon$ to
# 0.5: the curator needs twice the people, and GRR four times or more. This is why local privacy
# suits collectors with millions of users.
#
# ![With 100 answers, only the local line has moved up.](attachment:answer.png "d=100")
#
# </details>

# %% [markdown] tags=["slide"]
# ## Break it: a lie that may be true
#
# Here is a simpler way to lie: pick any of the $d$ values at random. The formula for $p$ is GRR's.
#
# ```python
# return value if rng.random() < p else rng.integers(d)
# ```
#
# Is that still $\varepsilon$-LDP? `pk.verify` compares the laws of all the inputs, for every
# $\varepsilon$. We take $d = 4$.


# %%
def careless(value, epsilon, d, rng):
    p = np.exp(epsilon) / (np.exp(epsilon) + d - 1)
    return value if rng.random() < p else rng.integers(d)


# %% [markdown]
# First try the correct function. Then try the careless one.

# %%
pk.verify(lambda x, epsilon, rng: grr(x, epsilon, 4, rng), range(4))

# %% tags=["fragment"]
pk.verify(lambda x, epsilon, rng: careless(x, epsilon, 4, rng), range(4))

# %% [markdown] tags=["slide"]
# With $d = 4$, users who were promised $\varepsilon = 1$ get 1.531. One "lie" in four is the truth,
# so the truth has probability 0.607, which is more than $p = 0.475$. Each other value has 0.131,
# and $\ln(0.607/0.131) \approx 1.53$. GRR's theorem was right, but the careless code is not the
# mechanism that it describes. That is why we match each proof to the code.

# %% [markdown]
# ## Exercises
#
# Some exercises ask for `size` reports at once. `rng.random(size)` draws that many numbers, and
# `np.where(condition, a, b)` chooses between `a` and `b` for each. The checks verify your code
# exactly where they can, and otherwise sample it. Their feedback says which.

# %% [markdown] tags=["exercise"]
# ### Exercise 3.1 (derive): Repair the careless design
#
# A user answers truthfully with some probability, and otherwise reports the roll of a fair die with
# $d$ faces, which may land on the truth. That design is fine if the probability is right. Give the
# one that spends exactly $\varepsilon$, in terms of the symbols `epsilon` and `d`.
#
# <details><summary>Hint</summary>
#
# Call it $w$. Write the chance of reporting the truth, and that of one particular other value, in
# terms of $w$. What must their ratio be?
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
truthful = (sp.exp(epsilon) - 1) / (sp.exp(epsilon) + d - 1)
### END SOLUTION

# %% tags=["check"]
pk.check("3.1", truthful)

# %% [markdown] tags=["solution"]
# **Solution.** The truth is reported with probability $w + (1 - w)/d$ and any other value with
# $(1 - w)/d$. Their ratio is $1 + dw/(1 - w)$. Setting it to $e^\varepsilon$ gives
# $w = (e^\varepsilon - 1)/(e^\varepsilon + d - 1)$, which is GRR's $p - q$. It is the same channel
# described differently, and it explains the estimator: a share $p - q$ of the reports is
# signal, and the rest is spread evenly.

# %% [markdown] tags=["exercise"]
# ### Exercise 3.2 (build): Ask only what you need
#
# Each user's `value` is their years of education, from 6 to 20. You want just one number: the share
# of users with 16 years or more. Write both sides. `degree_reports` returns an array of `size`
# independent reports from one user, drawn with `rng`. Each report is a whole number, and must be
# $\varepsilon$-LDP. `degree_share` turns an array of everyone's reports into an unbiased estimate.
# It must work for any number of reports, even one, and be as accurate as randomized response with
# $d = 2$.
#
# <details><summary>Hint</summary>
#
# You could run GRR over all the years and add up five estimates, but each has a variance that grows
# with $d$. What can the device work out *before* it randomizes?
#
# </details>


# %% tags=["answer"]
def degree_reports(value, size, epsilon, rng):
    ### BEGIN SOLUTION
    p = np.exp(epsilon) / (np.exp(epsilon) + 1)
    bit = int(value >= 16)
    return np.where(rng.random(size) < p, bit, 1 - bit)
    ### END SOLUTION


def degree_share(reports, epsilon):
    ### BEGIN SOLUTION
    p = np.exp(epsilon) / (np.exp(epsilon) + 1)
    return (np.mean(reports) - (1 - p)) / (2 * p - 1)
    ### END SOLUTION


# %% tags=["check"]
pk.check("3.2", degree_reports, degree_share)

# %% [markdown] tags=["solution"]
# **Solution.** The device reduces its value to yes or no, then runs GRR with $d = 2$, so
# $q = 1 - p$. Whatever the years are, each report has probability $p$ or $q$, and the proof goes
# through unchanged. The variance is $e^\varepsilon/(n(e^\varepsilon - 1)^2)$. Do not clip the
# estimate to $[0, 1]$, which would bias it. In the local model, detail that you collect and do not
# use is paid for in accuracy.

# %% [markdown] tags=["exercise"]
# ### Exercise 3.3 (find the mistake): One value too few
#
# A colleague wants `size` independent GRR reports from a user who holds `value`, one of 0 to
# $d - 1$. Knowing that there are only $d - 1$ lies to choose from, they write:
#
# ```python
# def their_grr(value, size, epsilon, d, rng):
#     p = np.exp(epsilon) / (np.exp(epsilon) + d - 1)
#     lies = rng.integers(d - 1, size=size)
#     return np.where(rng.random(size) < p, value, lies)
# ```
#
# This is not $\varepsilon$-LDP for *any* $\varepsilon$. For $d = 5$, which report always reveals
# its sender's value? Then repair the function so that it is GRR. Can you do it by adding one line?
#
# <details><summary>Hint</summary>
#
# `rng.integers(4)` draws from 0, 1, 2 and 3. Write out the channel matrix and look for a column
# that contains a zero.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
giveaway = 4
### END SOLUTION


def repaired_grr(value, size, epsilon, d, rng):
    ### BEGIN SOLUTION
    p = np.exp(epsilon) / (np.exp(epsilon) + d - 1)
    lies = rng.integers(d - 1, size=size)
    lies += lies >= value
    return np.where(rng.random(size) < p, value, lies)
    ### END SOLUTION


# %% tags=["check"]
pk.check("3.3", giveaway, repaired_grr)

# %% [markdown] tags=["solution"]
# **Solution.** The last value, 4, is never drawn as a lie, so whoever reports it holds it. Its
# column has one $p$ and four zeros, and no $e^\varepsilon$ covers that ratio. The repair moves
# every lie from `value` upwards along by one, which skips the truth and reaches $d - 1$.

# %% [markdown] tags=["exercise"]
# ### Exercise 3.4 (derive): When the users are a sample
#
# Suppose that the $n$ users are drawn independently from a huge population, in which a value has
# frequency $f$. Now who answers is random too. Give the variance of $\hat f = (C/n - q)/(p - q)$ in
# terms of the symbols `n`, `f`, `p` and `q`.
#
# <details><summary>Hint</summary>
#
# There are no longer two groups of fixed size. What is the probability that one random user's
# report names the value, and what distribution does $C$ then have?
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
named = f * p + (1 - f) * q
sampled_variance = named * (1 - named) / (n * (p - q) ** 2)
### END SOLUTION

# %% tags=["check"]
pk.check("3.4", sampled_variance)

# %% [markdown] tags=["solution"]
# **Solution.** Each report names the value with probability $r = fp + (1 - f)q$, independently, so
# $C$ is binomial with variance $nr(1 - r)$. Divide by $n^2(p - q)^2$. Expanded, this is the
# lesson's variance plus $f(1 - f)/n$, the ordinary error of an opinion poll. The variance from the
# coins and the variance from sampling simply add.

# %% [markdown] tags=["exercise"]
# ### Exercise 3.5 (design): As private as you can afford
#
# You will survey 20,000 users with GRR over 12 answers. No answer has a frequency above 0.4. Every
# estimate of these users' frequencies must have a standard error of at most 0.01. Choose a budget
# that guarantees this, and is no more than 5% above the smallest that does.
#
# <details><summary>Hint</summary>
#
# Which frequency has the largest variance? Try a grid of budgets in
# `pk.GRR(budget, 12).variance(n, frequency)`, with numbers for `n` and `frequency`.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
grid = np.arange(0.5, 4, 0.01)
budget = min(e for e in grid if pk.GRR(e, 12).variance(20_000, 0.4) <= 0.01**2)
### END SOLUTION

# %% tags=["check"]
pk.check("3.5", budget)

# %% [markdown] tags=["solution"]
# **Solution.** For GRR, $1 - p - q = (d - 2)q$ is positive, so the variance rises with $f$ and the
# worst case is $f = 0.4$. It falls as $\varepsilon$ grows, and first meets the target at about
# $\varepsilon = 1.6$. Planning with the base variance alone would suggest about 1.3, and miss the
# target for the most common answer.

# %% [markdown] tags=["question"]
# ### Question 3.A (pen and paper, 7 marks)
#
# A mechanism has three values and three reports. The rows of its channel matrix are
# $(0.6, 0.3, 0.1)$, $(0.25, 0.5, 0.25)$ and $(0.1, 0.3, 0.6)$.
#
# 1. Find the least $\varepsilon$ for which it is $\varepsilon$-LDP. (2 marks)
# 2. Give $p$ and $q$ of the GRR that has the same $d$ and $\varepsilon$. (1 mark)
# 3. An $\varepsilon$-LDP mechanism reports one of $d$ values. Whatever a user holds, it reports the
#    truth with probability $t$. Its lies need not be equally likely. Prove that $t$ is at most
#    GRR's $p$. (4 marks)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. Compare within columns, not rows. The largest ratios are 6, 5/3 and 6 (1 mark). So
#    $\varepsilon = \ln 6 \approx 1.79$ (1 mark).
# 2. $p = 6/8$ and $q = 1/8$ (1 mark).
# 3. Fix a value $x$. For each $y \ne x$, a user who holds $y$ reports $y$ with probability $t$
#    (1 mark). So $\Pr[M(x) = y] \ge e^{-\varepsilon}t$, by the definition (1 mark). The row of $x$
#    adds up to 1, so $t + (d - 1)e^{-\varepsilon}t \le 1$ (1 mark). Hence
#    $t \le e^\varepsilon/(e^\varepsilon + d - 1)$ (1 mark).

# %% [markdown] tags=["question"]
# ### Question 3.B (pen and paper, 7 marks)
#
# 10,000 users each report one day of the week by GRR, with $d = 7$ and $\varepsilon = \ln 4$. Of
# the reports, 1,600 say Monday.
#
# 1. Find $p$ and $q$, and estimate the frequency of Monday. (2 marks)
# 2. Find that estimate's standard error, using the estimate in place of $f$. (2 marks)
# 3. Prove that GRR's $d$ estimates always add up to exactly 1, for any $d$ and $\varepsilon$.
#    (3 marks)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. $p = 0.4$ and $q = 0.1$ (1 mark). $\hat f = (0.16 - 0.1)/0.3 = 0.2$ (1 mark).
# 2. $V_0 = 0.09/900 = 0.0001$, and the term in $f$ is $0.2 \times 0.5/3000 \approx 0.000033$
#    (1 mark). The square root of their sum is about 0.0115 (1 mark).
# 3. Each report names one value, so the $d$ counts add up to $n$ (1 mark). The estimates therefore
#    add up to $(1 - dq)/(p - q)$ (1 mark). Since $p + (d - 1)q = 1$, the numerator is $p - q$
#    (1 mark).

# %% [markdown] tags=["slide"]
# ## Summary
#
# - In the local model, each user randomizes their own value, and the collector needs no trust. For
#   discrete reports, privacy bounds the ratios within each column of the channel matrix.
# - GRR tells the truth with $p = e^\varepsilon/(e^\varepsilon + d - 1)$, and each *other* value
#   with $q = p/e^\varepsilon$. With that $p$, a lie that may equal the truth overspends.
# - $\hat f = (C/n - q)/(p - q)$ is unbiased. GRR's base variance is
#   $(e^\varepsilon + d - 2)/(n(e^\varepsilon - 1)^2)$, which grows with $d$.
# - Local error falls like $1/\sqrt n$, and central error like $1/n$.

# %% [markdown]
# ## Going further
#
# ### More answers, more users
#
# Ask the workers their age, from 21 to 64, in $d$ equal bands. The explorer keeps the shape of the
# real ages, and lets you choose how many people answer. Each bar and its error bar are divided by
# the band's width in years.

# %% [markdown] tags=["slide"]
# **Predict.** 50,000 users report their age by GRR, in 11 bands, and the shape is visible. Now ask
# for the exact year, $d = 44$. How many users make the error bars as short as they were: 200,000, a
# million, or more?

# %% tags=["fragment", "simulated"]
figures.error_bars()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# More: about 3 million, between the slider's stops 2 million and 5 million. Each band holds a
# quarter as many people, *and* its standard error nearly doubles, because of the $d$ in the base
# variance. So the error bars are 7.5 times as long. The error falls like $1/\sqrt n$, so we need
# $7.5^2 \approx 56$ times the users.
#
# ![A simulated survey of 2 million users, with 44 bands.](attachment:answer.png "d=44, n=2000000")
#
# </details>

# %% [markdown]
# Return to 50,000 users and raise $\varepsilon$ to 4. Once $e^\varepsilon$ is as large as $d$, the
# number of answers matters little. Then step through the runs and read the caption. About one error
# bar in twenty misses the truth, as it should.

# %% [markdown]
# ### Theory against simulation
#
# One survey can be unlucky: about one estimate in twenty is wrong by two standard errors or more.
# So we repeat the whole survey 2,000 times, as a numerical check. `simulate` draws the counts
# directly, with exactly the distribution that the reports would give.

# %% tags=["simulated"]
runs = np.array([oracle.estimate(oracle.simulate(values, rng)) for _ in range(2000)])
figures.spread(truth, runs, error**2)

# %% [markdown]
# On the left, the estimates centre on the truth. A count is a sum of many independent coins, so
# they form a bell curve. Error bars of 1.96 standard errors each way cover the truth about 95% of
# the time. On the right, the formula predicts the error of every value, and its slow rise with $f$.

# %% [markdown] tags=["theorem"]
# ### The careless lie always overspends
#
# > **Theorem (a lie that may be true).** Let $d \ge 2$ and
# > $p = e^\varepsilon/(e^\varepsilon + d - 1)$. Report the truth with probability $p$, and
# > otherwise any of the $d$ values, each equally likely. This is not $\varepsilon$-LDP.

# %% [markdown] tags=["proof"]
# **Idea.** The truth can now be reported in two ways, and each lie is rarer than in GRR.
#
# **Proof.** The random choice gives each value the probability $(1 - p)/d$. So a report $y$ has
# probability $P = p + (1 - p)/d$ from a user who holds $y$, and $Q = (1 - p)/d$ from any other
# user. Call this fact (1). Since $p/(1 - p) = e^\varepsilon/(d - 1)$,
#
# $$
# \begin{aligned}
# P/Q &= 1 + dp/(1 - p) && (2)\ \text{divide each term} \\
# &= 1 + de^\varepsilon/(d - 1) && (3)\ \text{choice of the entries} \\
# &> e^\varepsilon && (4)\ \text{the factor is above 1}
# \end{aligned}
# $$
#
# The factor in line (4) is $d/(d - 1)$. So this report breaks the definition. ∎

# %% [markdown]
# `pk.verify` covered $d = 4$. Here we match fact (1) to the code at three sizes, and then use it
# for every $d \ge 2$.

# %%
lie = (1 - p) / d


def match_careless(x, size):
    code = pk.law(careless, x, epsilon, size)
    row = {y: p + lie if y == x else lie for y in range(size)}
    about = f"(1), careless with d = {size}, a user who holds {x}"
    return pk.match(code, row, about, given=[chosen[0], sp.Eq(d, size)])


fact_1 = [match_careless(x, size) for size in (2, 3, 4) for x in range(size)]
overspends = (
    pk.Chain((p + lie) / lie, given=[chosen[0], d >= 2, fact_1])
    .eq(1 + d * p / (1 - p), "divide each term", name=2)
    .eq(1 + d * sp.exp(epsilon) / (d - 1), "choice of the entries", name=3)
    .gt(sp.exp(epsilon), "the factor is above 1", name=4)
)
overspends

# %% [markdown]
# ### No local mechanism avoids $\sqrt n$
#
# A better mechanism can remove the $d$ from the base variance, but not the $\sqrt n$ from the
# error. At small budgets, no local mechanism can estimate an unknown share with a worst-case error
# of smaller order than $1/(\varepsilon\sqrt n)$, once $n$ exceeds $1/\varepsilon^2$. We cite that
# from Duchi, Jordan and Wainwright, and do not prove it.
#
# ## Further reading
#
# - Warner, "Randomized response: a survey technique for eliminating evasive answer bias", *Journal
#   of the American Statistical Association*, 1965. The case $d = 2$.
# - Wang, Blocki, Li and Jha, "Locally differentially private protocols for frequency estimation",
#   USENIX Security 2017. The estimator and its variance; GRR is their "direct encoding".
# - Duchi, Jordan and Wainwright, "Local privacy and statistical minimax rates", FOCS 2013. Lower
#   bounds for local mechanisms.
#
# Can we remove the $d$ from the base variance? Next: [4. Unary encoding](04_unary_encoding.ipynb)
