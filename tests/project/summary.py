"""Usage: summary.py RESULTS

Counts the cases in CTest's JUnit file. CTest counts programs, and so hides the cases that a
GoogleTest or unittest program skipped. The status is 1 if a case failed.

CUKILN_REQUIRE lists words, such as "redis nvcc". A skip whose reason has one counts as a failure.
"""

import os
import re
import sys
from collections import Counter
from xml.etree import ElementTree


def last_number(pattern, output):
    found = re.findall(pattern, output, re.MULTILINE)
    return int(found[-1]) if found else 0


def cases_in(output):
    """Passed, failed and skipped, as the program's own closing lines have them."""
    if ran := last_number(r"^Ran (\d+) tests? in ", output):
        closing = output[output.rindex("\nRan "):]
        failed = last_number(r"\bfailures=(\d+)", closing) + last_number(r"\berrors=(\d+)", closing)
        skipped = last_number(r"\bskipped=(\d+)", closing)
        return max(ran - failed - skipped, 0), failed, skipped
    return tuple(last_number(rf"^\[ +{word} +\] (\d+) tests?\b", output)
                 for word in ("PASSED", "FAILED", "SKIPPED"))


def skip_reasons_in(output):
    return (re.findall(r": Skipped\n(.*)", output) + re.findall(r" skipped ['\"](.*)['\"]$", output, re.MULTILINE)
            or output.strip().splitlines()[-1:])


def summary(results, required=()):
    """Returns the text, and the number of failures."""
    total, reasons, missing = Counter(), Counter(), []
    for test in ElementTree.fromstring(results).iter("testcase"):
        output = test.findtext("system-out") or ""
        passed, failed, skipped = cases_in(output)
        note = test.find("skipped")
        if test.get("status") == "run":
            passed = passed or int(not skipped)
        elif test.get("status") == "disabled" or (note is not None and note.get("message").startswith("SKIP_")):
            skipped = skipped or 1
        else:
            failed = failed or 1
        why = skip_reasons_in(output) if skipped else []
        refused = [reason for reason in why if any(word.lower() in reason.lower() for word in required)]
        missing += [f"{test.get('name')} may not be skipped here: {reason}" for reason in dict.fromkeys(refused)]
        failed, skipped = failed + len(refused), max(skipped - len(refused), 0)
        total.update(passed=passed, failed=failed, skipped=skipped)
        if skipped:
            reasons[test.get("name"), "; ".join(dict.fromkeys(one for one in why if one not in refused))] += skipped
    lines = [f"{count} skipped in {name}: {reason}" for (name, reason), count in sorted(reasons.items())]
    counts = f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped"
    return "\n".join([*lines, *missing, counts]), total["failed"]


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8", errors="replace") as file:
        text, failures = summary(file.read(), os.environ.get("CUKILN_REQUIRE", "").split())
    print(text)
    sys.exit(1 if failures else 0)
