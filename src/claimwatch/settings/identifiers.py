"""Tells by its name whether a column holds a member's own name, address, phone, e-mail or social security number."""

import re

PERSON = (
    "member|mbr|mem|patient|pat|pt|person|beneficiary|bene|subscriber|sub|insured|enrollee|employee|client|dependent"
    "|spouse|parent|guardian|emergency|contact"
)
PART_OF_NAME = (
    "first|frst|fst|1st|last|lst|middle|midl|mid|full|given|family|sur|fore|maiden|nick|legal|preferred|[flm]"
)
OTHER_PARTY = "practice|pcp|prov|prvdr|physician|doctor|clinic|facility|hospital|pharmacy|payer|employer|manager|office"
NAME = re.compile(
    rf"({PERSON}|{PART_OF_NAME})*(name|nm)({PERSON}|{PART_OF_NAME}|\d)*|.*({PERSON})s?({PART_OF_NAME})*(name|nm)"
    rf"|({PERSON})?(first|last|middle)"
)
CONTACT = re.compile(
    rf"addr|^adr|adr$|adrline|street|(^|{PERSON}|home|mailing)city|zip|post(al|code)|phone|mobile|e?mail(?!order)"
)
SOCIAL_SECURITY = re.compile(r"(?<!cla)(?<!addre)ssn|socialsec|socsec|^social$")


def identifies_member(column: str) -> bool:
    name = re.sub(r"[\W_]", "", column.lower())
    is_contact = CONTACT.search(name) and not re.search(OTHER_PARTY, name)
    return bool(NAME.fullmatch(name) or is_contact or SOCIAL_SECURITY.search(name))
