# %% [markdown] tags=["slide"]
# # 0. Start here: a survey that keeps secrets
#
# *Have you ever copied someone's homework?* Ask a thousand students, and some will lie, because the
# answer could be used against them. Can we learn how many have copied, without learning whether any
# one of them has?

# %% [markdown] tags=["slide"]
# **Time:** 45 minutes, without *Going further*. Your first survey runs in the first five.
#
# **You will be able to:**
#
# - run a sensitive survey by randomized response, and put an error bar on the result;
# - say what the privacy budget $\varepsilon$ promises each person who answers;
# - have the computer check a proof about the code that you ran.

# %% [markdown]
# Click on the code cell below and press **Shift+Enter**. That runs it and moves to the next cell.
# Continue in this way, from top to bottom.

# %% tags=["setup", "class"]
import numpy as np
import sympy as sp
from IPython.display import display

import pckv_lib as pk
from pckv_lib.classroom import survey
from pckv_lib.classroom.figures import lesson00 as figures
from pckv_lib.theory.symbols import epsilon, f, p, q

# %% [markdown] tags=["slide", "class"]
# ## Your first private survey
#
# We simulate $n = 1000$ students, and write 1 for "yes, I have copied". In a real survey nobody
# would ever see the true answers.

# %% tags=["fragment", "simulated", "class"]
truth = np.array([1] * 300 + [0] * 700)
n = len(truth)
print(f"True share of yes: {truth.mean():.1%}")

# %% [markdown] tags=["slide", "class"]
# We give everyone the same instruction: *toss two coins where nobody can see. If both are heads,
# lie. Otherwise tell the truth.* What a student then says is their **report**. A student who
# reports yes can always say that the coins caused it. This is **randomized response**.

# %% tags=["fragment", "simulated", "class"]
rng = np.random.default_rng(1)  # a seed, so that your numbers match the text
lies = rng.random(n) < 1 / 4
reports = np.where(lies, 1 - truth, truth)
print("Every 30th student:", *truth[::30])
print("What they reported:", *reports[::30])
print(f"Share of reports that say yes: {reports.mean():.1%}")

# %% [markdown] tags=["class"]
# From the second row alone, you could not tell who lied. The share of yes is too high, but in a way
# that we can predict. We expect a yes from 3/4 of the 300 who copied, and from 1/4 of the other
# 700. That makes 400 reports, or 40%.

# %% [markdown] tags=["slide", "class"]
# Call the true share $f$, and the chance of telling the truth $p$. We expect the share of yes among
# the reports to be
#
# $$
# f\,p + (1-f)(1-p).
# $$
#
# Set that equal to the share $r$ that we saw, and solve for $f$. The result is our estimate,
# $\hat f = (r - (1 - p))/(2p - 1)$. A hat always marks an estimate.


# %% tags=["fragment", "simulated", "class"]
def estimate(share, p):
    return (share - (1 - p)) / (2 * p - 1)


print(f"Estimated true share of yes: {estimate(reports.mean(), 3 / 4):.1%}")

# %% [markdown] tags=["class"]
# That is within a few points of 30%, and we cannot be sure of any student's answer. **You have just
# run a differentially private survey.** Change the 300 and 700 above, run the three cells again,
# and see whether the estimate follows.

# %% [markdown] tags=["slide", "class"]
# ## The privacy budget ε
#
# How well is a student hidden? A student who copied reports yes with probability $3/4$, and any
# other student with probability $1/4$. For a report of no, the two numbers change places. So each
# report is at most three times as likely under one true answer as under the other.

# %% [markdown] tags=["definition", "fragment", "class"]
# > **Definition (privacy budget, for one answer).** A randomized way of answering has privacy
# > budget $\varepsilon$ ("epsilon") if every report is at most $e^\varepsilon$ times as likely
# > under one true answer as under the other.

# %% [markdown] tags=["fragment", "class"]
# The two coins have $\varepsilon = \ln 3 \approx 1.1$. **A smaller $\varepsilon$ means more
# privacy.** The smallest budget that a way of answering has is what it **costs**, or **spends**.

# %% [markdown] tags=["slide", "class"]
# This function is what one person does, for any budget. It is the library's own code.
# `rng.random()` is a random number between 0 and 1, so it is below $p$ with probability $p$.

# %% tags=["library", "fragment", "class"]
from pckv_lib.mechanisms.grr import randomized_response

# %% [markdown] tags=["slide", "class"]
# `pk.law` reads a function and gives its **law**: the exact probability of each output. It follows
# every path through the code, and simulates nothing. Here the function is `randomized_response`,
# the true answer is 1, and $\varepsilon = \ln 3$.

# %% tags=["fragment", "class"]
pk.law(randomized_response, 1, sp.log(3))

# %% [markdown] tags=["fragment", "class"]
# So it tells the truth with probability 3/4, just as the rule with two coins does.

# %% [markdown] tags=["slide", "class"]
# ## What privacy costs
#
# Each of the $n$ reports is true with probability $p$, so it has variance $p(1-p)$, whatever the
# truth is. The reports are independent, so their average has variance $p(1-p)/n$. Our estimate
# divides that average by $2p-1$. By the normal approximation, about 95% of estimates are within
# this **margin** of the true share among those who answered:
#
# $$
# \text{margin} = \frac{1.96}{2p-1}\sqrt{\frac{p(1-p)}{n}}.
# $$
#
# An **error bar** shows the margin on each side of an estimate.

# %% [markdown] tags=["slide", "class"]
# **Predict.** The explorer runs our survey forty times. The true share is 30%, and about 40% of the
# reports say yes. You lower $\varepsilon$ to 0.25. Does the reports' share move towards 0%, 30% or
# 50%? And does it come nearer to the truth if you ask a million people? Decide first, then move the
# sliders.

# %% tags=["fragment", "simulated", "class"]
figures.repeated_surveys()

# %% [markdown] tags=["slide", "class"]
# <details><summary>Answer</summary>
#
# It moves towards 50%, because the reports become almost pure coin tosses. More people do not help:
# the reports' shares gather closely round the wrong value.
#
# The corrected estimates stay centred on the truth. A smaller $\varepsilon$ spreads them more
# widely, and more people bring them together. A hundred times as many people gives a tenth of the
# margin.
#
# ![Simulated surveys of a million people.](attachment:answer.png "epsilon=0.25, n=10**6")
#
# </details>

# %% [markdown] tags=["class"]
# **Try it.** Set ε to 0.25 and n to 100. Some estimates are negative. An estimate that is right on
# average is called **unbiased**, and it need not be sensible every time.
#
# More people give more accuracy, and nobody loses any privacy: $n$ does not appear in the
# definition.

# %% [markdown] tags=["class"]
# ## What a snoop learns
#
# A **snoop** is someone who wants to learn your true answer. The snoop sees your report with your
# name on it, and knows how the coins work.

# %% [markdown] tags=["slide", "class"]
# **Predict.** A snoop is 30% sure that you have copied, and you report yes. With $\varepsilon = 3$,
# the snoop becomes 90% sure. How sure would the snoop be with $\varepsilon = 1.1$: about 35%, 55%
# or 75%? Decide first, then move ε.

# %% tags=["fragment", "class"]
figures.snoop(epsilon=3.0)

# %% [markdown] tags=["slide", "class"]
# <details><summary>Answer</summary>
#
# About 56%. The snoop's *odds*, the chance of yes against the chance of no, were 30 to 70. By
# Bayes' rule, a report multiplies the odds by the ratio of its two probabilities, here about 3.
# That gives 90 to 70, a chance of $90/160$. The definition keeps this ratio between
# $e^{-\varepsilon}$ and $e^\varepsilon$.
#
# ![At ε = 1.1, a yes takes the snoop from 30% to 56%.](attachment:answer.png "epsilon=1.1")
#
# </details>

# %% [markdown] tags=["class"]
# - **Set ε to 5.** A yes almost proves that you copied. Having *some* $\varepsilon$ is not enough:
#   it has to be small.
# - **Set ε to 1.1 and the belief to 99%.** The budget does not promise that the snoop knows little
#   about you. It promises that your report adds little to what the snoop knew.

# %% [markdown] tags=["theorem", "slide"]
# ## Your first checked proof
#
# > **Theorem (randomized response).** Let $\varepsilon > 0$. Each person reports their true answer,
# > yes or no, with probability $p = e^\varepsilon/(e^\varepsilon + 1)$, and otherwise its opposite.
# > This has privacy budget $\varepsilon$. If a share $r$ of the reports say yes, then
# >
# > $\displaystyle \hat f = \frac{r - (1 - p)}{2p - 1}$
# >
# > is unbiased: its expected value is the true share $f$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** A report has probability $p$ or $1 - p$, and we chose $p$ to make their ratio
# $e^\varepsilon$. The estimate undoes what the lies do on average.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** First, privacy. A lie has probability $q = 1 - p = 1/(e^\varepsilon + 1)$. Take either
# report. It is the truth under one answer, and a lie under the other. So the ratio of its two
# probabilities is $p/q$ or $q/p$. Since $\varepsilon > 0$, we have $p > 1/2 > q$. So the larger
# ratio is
#
# $$
# \begin{aligned}
# p/q &= e^\varepsilon && (1)\ \text{the denominators cancel}
# \end{aligned}
# $$
#
# So no report is more than $e^\varepsilon$ times as likely under one answer as under the other.

# %% [markdown] tags=["proof", "slide"]
# Second, no bias. Write $\mathrm{E}$ for an expected value. A yes comes from a true yes with
# probability $p$, and from a true no with probability $1 - p$. So the share $r$ of yes has
# $\mathrm{E}[r] = fp + (1 - f)(1 - p)$. The estimate is linear in $r$, so we may put
# $\mathrm{E}[r]$ in the place of $r$.
#
# $$
# \begin{aligned}
# \mathrm{E}[\hat f] &= \frac{\mathrm{E}[r] - (1 - p)}{2p - 1} && (2)\ \text{the expected share} \\
# &= \frac{2fp - f}{2p - 1} && (3)\ \text{multiply out the top} \\
# &= f && (4)\ \text{cancel 2p − 1}
# \end{aligned}
# $$
#
# We may cancel $2p - 1$ because it is not 0. So the expected estimate is the true share. ∎

# %% [markdown]
# That is a proof for a person. But does our *code* do what it describes? No number of simulations
# can show that for *every* $\varepsilon$. So we use the library sympy, which does algebra with
# symbols. `epsilon`, `f`, `p` and `q` are symbols from the first cell. `pk.law` accepts a symbol in
# place of a number.

# %%
if_yes = pk.law(randomized_response, 1, epsilon)  # the true answer is yes
if_no = pk.law(randomized_response, 0, epsilon)
if_yes

# %% [markdown] tags=["slide"]
# **Privacy, by machine.** A report of yes has probability $p$ if it is true, and $q$ if it is a
# lie. We take both from the code, and `pk.prove` checks their ratio, which is line (1).

# %% [markdown]
# An equation is written `sp.Eq`, and what we know goes in `given`.

# %% tags=["fragment"]
from_code = [sp.Eq(p, if_yes[1]), sp.Eq(q, if_no[1])]
pk.prove(sp.Eq(p / q, sp.exp(epsilon)), given=from_code, name=1)

# %% [markdown] tags=["fragment"]
# The tick means that the claim was proved by algebra, for every $\varepsilon > 0$. But the
# definition speaks of *every* report, and we have looked only at yes. `pk.verify` compares the
# probabilities of every report, under both true answers.

# %% tags=["fragment"]
pk.verify(randomized_response, [0, 1])

# %% [markdown] tags=["slide"]
# **No bias, by machine.** A `pk.Chain` checks each line of a longer calculation. It starts from our
# `estimate` of the expected share of yes, with the code's probabilities. It ends at the true share
# $f$.

# %% tags=["fragment"]
expected_share = f * if_yes[1] + (1 - f) * if_no[1]
(
    pk.Chain(estimate(expected_share, p), given=sp.Eq(p, if_yes[1]))
    .eq(estimate(f * p + (1 - f) * (1 - p), p), "the expected share", name=2)
    .eq((2 * f * p - f) / (2 * p - 1), "multiply out the top", name=3)
    .eq(f, "cancel 2p − 1", name=4)
)

# %% [markdown] tags=["slide"]
# ## Break it
#
# A checker is useful only if it can say no. So let us claim something false: that the expected
# share of yes is already the true share $f$, and needs no correction.

# %% tags=["fragment"]
try:
    pk.prove(sp.Eq(expected_share, f), given=f <= 1)
except pk.ProofError as refusal:
    display(refusal)

# %% [markdown]
# This short note is a **refusal**. It gives values at which the claim fails. Now cause one
# yourself.
#
# **Try it.** In `randomized_response`, change `+ 1` to `+ 0.5`, so that people tell the truth more
# often. Run that cell, and then the cells of the proof. Which claim is refused? What does
# `pk.verify` say that the function costs? Then put `+ 1` back, and run the cells again.

# %% [markdown] tags=["slide", "class"]
# ## Live: survey your class
#
# Agree on a harmless question, such as *did you skip breakfast today?* Nobody has to take part.
# This is only a demonstration: with $\varepsilon = 1.5$, a report is true 82% of the time.

# %% [markdown] tags=["fragment", "class"]
# **To take part:**
#
# 1. Open the link that your instructor gives you, or the student's form in lesson 0.
# 2. Press your true answer. The coin is tossed for you.
# 3. If you are shown a report, such as `RR-yes-1.5-kqzbhmtw`, copy it into the class's chat. Send
#    the first one that you get, even if it is a lie.

# %% [markdown] tags=["class"]
# This takes ten minutes, and a chat that everyone can write in. Everyone must use the same budget.
# If you are alone, do both parts, and expect a useless estimate from your single report.

# %% tags=["class"]
class_epsilon = 1.5

# %% [markdown] tags=["class"]
# **Each student:** run the next cell, press your true answer, and copy the report into the chat.
# Choosing a report that you like spoils the estimate. Sending two counts you twice, and tells a
# snoop more.
#
# The form has no seed, because anyone who knew the seed could undo the lie. Your true answer is not
# saved, but on Binder or a JupyterHub it does travel to that server.

# %% tags=["class"]
survey.student_form(class_epsilon)

# %% [markdown] tags=["class"]
# **The instructor:** run the next cell and paste in the whole chat, with its names, times and other
# messages. The estimate and its error bar appear at once. The pasted chat is not saved with the
# notebook, and is gone when the kernel restarts. Keep your own copy if you will need it again.

# %% tags=["class"]
survey.instructor_form(class_epsilon)

# %% [markdown] tags=["class"]
# The next cell also serves a class with no devices. Everyone tosses the two coins in secret and
# raises a hand for their *report*. Enter the two counts, with `epsilon=np.log(3)`.

# %% [markdown] tags=["slide", "class"]
# This is a **simulated** class of 60, and not your own result.

# %% tags=["fragment", "simulated", "class"]
survey.Tally(yes=23, no=37, epsilon=1.5).picture()

# %% [markdown] tags=["fragment", "class"]
# Even 60 people leave a wide error bar. **Discuss:** how large a budget would you accept for the
# question about homework? How many people would the survey then need?

# %% [markdown]
# ## Finding your way round
#
# - **Cells** can be edited, and we want you to edit them. They share their variables. If the
#   results stop making sense, choose *Kernel ▸ Restart Kernel and Run All Cells*. Every lesson runs
#   on its own.
# - **When you come back** to a lesson, its explorers are still pictures and its variables are gone.
#   Choose *Run ▸ Run All Cells*.
# - **Explorers** have sliders. Drag one, use the arrow keys, or type a number beside it. Always
#   predict first, and open the *Answer* last.
# - **Proofs** come twice: written out for you, and then checked by `pk.prove` and `pk.Chain`, with
#   the same line numbers. If a refusal says "Could not decide" in place of "False", the claim may
#   still be true. The text tells you when something is only a numerical check, or is quoted from
#   elsewhere.
# - **Exercises** have an answer cell and a check cell. Replace the `...` or the
#   `raise NotImplementedError`, run both, and read the result. If you need help, click on *Hint*.
#   Two **questions** for pen and paper follow them, as in an exam.
#
# ## Exercises

# %% [markdown] tags=["exercise", "class"]
# ### Exercise 0.1 (build): Randomized response for any budget
#
# Write `my_response`. There are `size` people, who all have the same true `answer`, 0 or 1. Return
# an array of their reports, each 0 or 1 and each made with its own coins. Be as truthful as the
# budget `epsilon` allows, and draw your randomness from `rng`. The check reads the exact
# probabilities from your code, and works out what it leaks.
#
# <details><summary>Hint</summary>
#
# Work out $p$ with `np.exp`. Then `rng.random(size) < p` is an array that is true with
# probability $p$ in each place, and `np.where` chooses between two values.
#
# </details>


# %% tags=["answer", "class"]
def my_response(answer, size, epsilon, rng):
    ### BEGIN SOLUTION
    p = np.exp(epsilon) / (np.exp(epsilon) + 1)
    return np.where(rng.random(size) < p, answer, 1 - answer)
    ### END SOLUTION


# %% tags=["check", "class"]
pk.check("0.1", my_response)

# %% [markdown] tags=["solution"]
# **Solution.** A report has probability $p$ under one true answer and $1-p$ under the other, so we
# need $p/(1-p) \le e^\varepsilon$. The largest such $p$ is $e^\varepsilon/(e^\varepsilon+1)$. Each
# person needs a random number of their own, hence `rng.random(size)`.

# %% [markdown] tags=["exercise"]
# ### Exercise 0.2 (derive): The snoop's curve
#
# A snoop believes with probability $s$ that your true answer is yes. You use randomized response
# with budget $\varepsilon$, and report yes. What does the snoop believe now? Give a sympy formula
# in `s` and `epsilon`; write $e^\varepsilon$ as `sp.exp(epsilon)`.
#
# <details><summary>Hint</summary>
#
# A report of yes arises in two ways: a true yes told truly, or a true no flipped. What share of the
# total probability belongs to the first?
#
# </details>

# %% tags=["answer"]
s = sp.Symbol("s", positive=True)
### BEGIN SOLUTION
belief = s * sp.exp(epsilon) / (s * sp.exp(epsilon) + 1 - s)
### END SOLUTION

# %% tags=["check"]
pk.check("0.2", belief)

# %% [markdown] tags=["solution"]
# **Solution.** Bayes' rule gives $sp/\big(sp + (1-s)(1-p)\big)$. Divide top and bottom by $1-p$,
# and use $p/(1-p) = e^\varepsilon$. With $s = 0.3$ and $\varepsilon = 1.1$ this gives 56%.

# %% [markdown] tags=["exercise"]
# ### Exercise 0.3 (find the mistake): One coin is simpler
#
# A colleague proposes: *toss one coin. On heads tell the truth, and on tails say yes.* "Any yes can
# be blamed on the coin," they argue, "and a yes is only twice as likely from a true yes as from a
# true no. So $\varepsilon = \ln 2$."
#
# Which report, `"yes"` or `"no"`, breaks the promise? Then fix the scheme. People whose true
# answer is no still toss the coin. Those whose true answer is yes must now sometimes report no.
# What is the *largest* probability of reporting yes that they can have, if $\varepsilon$ really is
# to be $\ln 2$?
#
# <details><summary>Hint</summary>
#
# The definition says *every* report. Write down all four probabilities, and compare them in pairs.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
leaky_report = "no"
largest_chance = 3 / 4
### END SOLUTION

# %% tags=["check"]
pk.check("0.3", leaky_report, largest_chance)

# %% [markdown] tags=["solution"]
# **Solution.** Only a true no ever reports no, so that report reveals the truth, and no finite
# $\varepsilon$ covers it. If a true yes reports yes with chance $t$, a report of no has the ratio
# $\tfrac12/(1-t)$, which is at most 2 when $t \le 3/4$. At $t = 3/4$, a report of yes has the
# ratio $3/2$.

# %% [markdown] tags=["exercise"]
# ### Exercise 0.4 (design): Plan a survey
#
# An ethics board says that a snoop who is 10% sure of someone's yes must be at most 25% sure after
# seeing their report. The sponsor wants a margin of at most 2 percentage points, and will pay for
# at most 9,000 people. Choose a budget and a number of people that satisfy both.
#
# <details><summary>Hint</summary>
#
# The board limits $\varepsilon$ alone: turn the two beliefs into odds. Then solve the margin's
# formula for $n$.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
budget = 1.09
people = 7500
### END SOLUTION

# %% tags=["check"]
pk.check("0.4", budget, people)

# %% [markdown] tags=["solution"]
# **Solution.** The odds may go from 1 to 9 up to 1 to 3, a factor of 3, so $\varepsilon \le \ln 3$.
# At that limit $p = 3/4$ and the margin is $1.96\sqrt{0.75/n}$, which reaches 0.02 at $n = 7203$.
# A slightly smaller budget with a few more people also works.

# %% [markdown] tags=["question"]
# ### Question 0.A (pen and paper, 6 marks)
#
# Each of 900 people rolls a die in secret. On a 1 they report yes, on a 2 they report no, and
# otherwise they tell the truth. Of the reports, 390 say yes.
#
# 1. Find the probability $p$ that a report is true, and the smallest budget $\varepsilon$.
#    (2 marks)
# 2. Estimate the true share of yes, and give the margin. (2 marks)
# 3. A snoop is 25% sure that your answer is yes, and you report yes. How sure is the snoop now?
#    (2 marks)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. The forced report may be true, so $p = 4/6 + 1/6 = 5/6$ (1 mark). Then $p/(1 - p) = 5$, and
#    $\varepsilon = \ln 5 \approx 1.61$ (1 mark).
# 2. $\hat f = (390/900 - 1/6)/(2/3) = 0.4$ (1 mark). The margin is
#    $1.96 \times 1.5 \times \sqrt{(5/36)/900} \approx 0.037$ (1 mark).
# 3. The odds were 1 to 3, and become 5 to 3 (1 mark). That is $5/8$, or 62.5% (1 mark).

# %% [markdown] tags=["question"]
# ### Question 0.B (pen and paper, 6 marks)
#
# A way of answering has privacy budget $\varepsilon$, and its reports are yes and no. It need not
# treat the two alike: a true yes reports yes with probability $a$, and a true no reports no with
# probability $b$.
#
# 1. From the definition, write down an upper bound on $a$ in terms of $b$, and one on $b$ in terms
#    of $a$. (2 marks)
# 2. Prove that $(a + b)/2 \le e^\varepsilon/(e^\varepsilon + 1)$. (3 marks)
# 3. What does this say about randomized response? (1 mark)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. The report yes gives $a \le e^\varepsilon(1 - b)$ (1 mark). The report no gives
#    $b \le e^\varepsilon(1 - a)$ (1 mark).
# 2. Add the two: $a + b \le e^\varepsilon(2 - a - b)$ (1 mark). Collect the terms:
#    $(a + b)(e^\varepsilon + 1) \le 2e^\varepsilon$ (1 mark). Divide by $2(e^\varepsilon + 1)$
#    (1 mark).
# 3. It reaches the bound. On average over the two answers, no such way of answering is more
#    truthful (1 mark).

# %% [markdown] tags=["slide", "class"]
# ## Summary
#
# - In randomized response, each person lies with a known probability. The lies hide individuals,
#   and we can correct for them in the total.
# - The budget $\varepsilon$ limits how far a report can move a snoop's odds: by a factor of at most
#   $e^\varepsilon$.
# - A smaller $\varepsilon$ widens the error bar. More people narrow it, as $1/\sqrt n$.
# - The promise must hold for every report, and the coins must stay secret.

# %% [markdown]
# ## A map of the course
#
# **Foundations.** You are in lesson 0.
#
# - [1. The Laplace mechanism](01_laplace_mechanism.ipynb). Why do exact totals leak, and how much
#   noise stops it?
# - [2. The Laplace proof](02_laplace_proof.ipynb). Why is that noise always enough?
# - [3. Randomized response for many answers](03_grr.ipynb). What if we trust nobody, and the answer
#   is more than a yes or no?
# - [4. Unary encoding](04_unary_encoding.ipynb). What if there are thousands of possible answers?
# - [5. Composition](05_composition.ipynb). What does it cost to ask again?
#
# **A research protocol.** PCKV collects *key-value* data, such as which films you watched and how
# you rated them.
#
# - [6. Key-value data](06_key_value_data.ipynb). Why do the obvious designs fail?
# - [7. PCKV](07_pckv.ipynb). How can one report carry both a key and its value?
# - [8. Tight composition](08_tight_composition.ipynb). How can the two cost less than their sum?
#
# **Testing it.**
#
# - [9. Evaluation](09_evaluation.ipynb). Does PCKV win, and does it win on your own data?
# - [10. Auditing](10_audit.ipynb). Does the code keep the promise that the theorem makes?
# - [11. Beyond PCKV](11_beyond_pckv.ipynb). Can we do better, and plan a deployment?
#
# **Electives.**
#
# - [12. Hashing](12_hashing.ipynb), after lesson 4, and lesson 7 for its second half. Can a report
#   of a few bits do better than PCKV?
# - [13. Gaussian noise](13_gaussian.ipynb), after lessons 2 and 5. What do we gain from a slightly
#   weaker promise?
# - [14. Choosing](14_choosing.ipynb), after lessons 2 and 5. How do we pick the best option, when
#   the answer is not a number?
# - [15. Means in the local model](15_means.ipynb), after lesson 3. How do we find an average when
#   we trust nobody?
# - [16. Heavy hitters](16_heavy_hitters.ipynb), after lesson 4 and the first half of lesson 12.
#   What if the possible answers are too many to list?
# - [17. Shuffling](17_shuffling.ipynb), after lessons 3 and 5. How much privacy do we gain when
#   reports are anonymous?
#
# The kit is for learning and simulation. To protect real people, use a library built for that, such
# as OpenDP.

# %% [markdown]
# ## Going further
#
# ### Collecting a class's reports

# %% [markdown]
# The instructor's box guesses nothing. A report that cannot be counted is listed with its line, so
# you can ask for it again. The last eight letters of a report are a random ticket, so a quoted
# report counts only once. Here is the result for a short **simulated** chat.

# %% tags=["simulated"]
simulated_chat = """\
10:02 Student A: RR-yes-1.5-kqzbhmtw
10:02 Student B: mine is rr-no-1.5-dwpxcgnr :)
10:03 Student C: which cell do I run?
10:03 Student D: yes
10:03 Student E: RR-no-1.5-tbvm
10:04 Student F: > RR-yes-1.5-kqzbhmtw
like that? RR-no-1.5-hszjfqpc
10:04 Student G: RR-yes-3-mxgrkdvb
"""
survey.tally(simulated_chat, epsilon=1.5)

# %% [markdown]
# Three reports tell us almost nothing, as the margin shows.

# %% [markdown]
# In a terminal, `pckv-kit survey "QUESTION"` runs the same survey on phones, with the coin flipped
# on each phone. Its CSV file, or the reports from the survey page of the course's site, go into the
# same paste box.

# %% [markdown]
# ## Further reading
#
# - S. L. Warner, "Randomized Response: A Survey Technique for Eliminating Evasive Answer Bias",
#   *Journal of the American Statistical Association* 60, 1965. The idea is forty years older than
#   differential privacy.
# - J. Near and C. Abuah, *Programming Differential Privacy*: a companion to the first lessons.
#
# Next: [1. The Laplace mechanism](01_laplace_mechanism.ipynb)
