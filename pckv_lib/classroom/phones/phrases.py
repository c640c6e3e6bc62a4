"""Every word on the survey's pages. A page's script fills in what stands in braces."""

from pckv_lib.classroom.course import catalogues


def phrases(language: str) -> dict[str, str]:
    """The pages' plain text in this language, by the names that the pages use."""
    _ = catalogues.translator("survey", language)
    return {
        "title": _("A private survey"),
        "no_script": _("This page needs JavaScript, to flip the coin on your device."),
        "yes": _("yes"),
        "no": _("no"),
        "coin": _(
            "A coin on your device keeps your answer {p} of the time, and swaps it otherwise "
            "(ε = {epsilon}). Only the result, your report, leaves the device."
        ),
        # The phone
        "ask": _("Tap your true answer."),
        "kept": _("You tapped {truth}, and the coin kept it."),
        "swapped": _("You tapped {truth}, and the coin swapped it."),
        "show": _("Show what my coin did"),
        "hide": _("Hide this"),
        "report": _("Your report says {answer}."),
        "earlier": _("You have answered already. A second coin would reveal more about you."),
        "sending": _("Sending…"),
        "counted": _("Your report is counted. You can close this page."),
        "retrying": _(
            "No connection. Trying again, so keep this page open. "
            "Or post the report below in the class chat: it will not count twice."
        ),
        "refused": _("The survey is full or over. Post the report below in the class chat."),
        "post": _("Post the report below in the class chat, once and unchanged."),
        "copy": _("Copy"),
        "copied": _("Copied"),
        "forgetful": _(
            "This browser blocks storage. Reloading is safe, but do not answer again in a new tab."
        ),
        "caution": _("This is a class exercise. Do not answer if the truth could harm you."),
        # The instructor's form on the static site
        "make": _("Make a link for your class"),
        "question": _("A question to answer with yes or no"),
        "budget": _("The privacy budget ε"),
        "share": _(
            "Post this link in the class chat. Then paste the chat into the box in lesson 0, "
            "with the same ε."
        ),
        "bad_link": _("This link is incomplete or damaged. Ask your instructor for it again."),
        # The projector
        "scan": _("A QR code of the address below"),
        "count": _("Reports so far"),
        "reveal": _("Show the estimate"),
        "update": _("Update the estimate"),
        "estimate": _("Estimated yes: {estimate} ± {margin} points"),
        "basis": _("Reports that say yes: {yes} of {n}. The bar is a 95% interval."),
        "outside": _("The noise has pushed the estimate outside 0% to 100%."),
        "few": _("With under 20 reports the error bar is only a rough guide."),
        "offline": _("The survey is not answering. Run the same command again to resume it."),
    }
