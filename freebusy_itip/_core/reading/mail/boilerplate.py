"""Text that a program adds to what a person wrote: signatures, device lines, notices and banners."""

import re
from collections.abc import Sequence

_SIGNATURE_DELIMITER = "--"
_RULE = re.compile(r"[-_=*~\u2014 ]{3,}")
_DEVICE = (
    r"(?:i(?:phone|pad|os|pod)|android|blackberry|samsung|galaxy|huawei|xiaomi|pixel|xperia|outlook|yahoo!?"
    r"|g?mail|proton|superhuman|spark|sparrow|windows|aol|gmx|web\.de|(?:smart|cell ?)?phone|mobile?|tablet"
    r"|handy|mobiltelefon|téléphone|portable|courrier|móvil|teléfono|celular|correo)"
)
_DEVICE_FILLER = (
    r"(?:my|the|an?|for|on|all|new|app|device|secure|email|wireless|verizon|at&t|[45]g|lte|\w?\d{1,2}"
    r"|meine[mn]|mit|der|für|gerät|gesendet|mon|ma|pour|appareil|de|mi|para|dispositivo|mijn|voor|mio|meu)"
)
_DEVICE_LINE = re.compile(
    r"(?:sent (?:from|via|with|using)|get|(?:gesendet )?(?:von|mit)|diese nachricht wurde von|obtener|obtenir"
    r"|télécharge[rz]|envoyé (?:de|depuis|à partir de|avec)|enviado (?:desde|de|do|con)|inviato da(?:l)?"
    r"|(?:verstuurd|verzonden) (?:vanaf|vanuit|met)|sendt fra min|skickat från min)"
    rf"(?: {_DEVICE_FILLER})* {_DEVICE}(?:[ -](?:{_DEVICE}|{_DEVICE_FILLER}))*"
    r"(?: ?[<(]https?:\S*)?[.,]?(?: (?:- )?(?:please )?(?:excuse|pardon"
    r"|forgive)[a-z ]{0,30}(?:typos|brevity)\.?)?",
    re.IGNORECASE,
)
_NOTICE_OPENING = re.compile(
    r"\W{0,10}(?:(?:confidential(?:ity)?|legal|important|privacy) (?:notice|note"
    r"|statement|warning)|disclaimer"
    r"|(?:notice|confidential(?:ity)?|hinweis|aviso|avis|avertissement)\b.{0,25}:"
    r"|(?:this|the) (?:e-?mail|message|communication|transmission|electronic|information|contents?)\b"
    r"|if you (?:are not the|have received this|received this)|diese (?:e-?mail|nachricht)"
    r"|der inhalt dieser|(?:wenn|sollten|falls) sie nicht der|ce (?:message|courriel|courrier)|cet e-?mail"
    r"|les informations contenues|si vous n.êtes pas le|este (?:mensaje|correo|e-?mail)"
    r"|la información contenida|si (?:usted )?(?:no es el|ha recibido))",
    re.IGNORECASE,
)
_LEGAL_TERM = re.compile(
    r"confiden[tc]|privileged|intended (?:recipient|solely|only|for the)|addressee|in error|by mistake"
    r"|notify the sender|prohibited|unauthori[sz]ed|vertraulich|adressat|irrtümlich|nicht gestattet|unbefugt"
    r"|rechtlich geschützt|destinata[ir]|par erreur|interdit|por error|prohibid|privilegiad"
)
_BANNER = re.compile(
    r"\W{0,3}(?:(?:caution|warning|attention|achtung|external(?: e-?mail| sender)?)\W{1,4})?"
    r"(?:this (?:e-?mail|message) (?:originated|came|was sent|is) from (?:outside|an external)"
    r"|you don.t often get email from|do not click (?:on )?(?:any )?links or open"
    r"|please consider the environment before printing)",
    re.IGNORECASE,
)
_REST_OF_BANNER = re.compile(
    r"attachments|recogni[sz]e the|content is safe|is safe\.|aka\.ms/", re.IGNORECASE
)
_IMAGE = re.compile(r"\[(?:cid|image):[^\[\]]{0,200}\]")
_MAX_NOTICE_LINES = 20


def without_boilerplate(lines: Sequence[str]) -> list[str]:
    """One unbroken stretch of the sender's lines, less what they did not type for this mail."""
    kept: list[str] = []
    in_notice = in_banner = False
    for index, line in enumerate(lines):
        if line == _SIGNATURE_DELIMITER:
            break
        in_notice = bool(line) and (in_notice or _starts_notice(lines, index))
        in_banner = bool(_BANNER.match(line) or (in_banner and _REST_OF_BANNER.search(line)))
        if not (in_notice or in_banner or _is_decoration(line)):
            kept.append(_IMAGE.sub("", line).strip())
    return kept


def _is_decoration(line: str) -> bool:
    return bool(_RULE.fullmatch(line) or (len(line) < 160 and _DEVICE_LINE.fullmatch(line)))


def _starts_notice(lines: Sequence[str], index: int) -> bool:
    """One legal term is not enough: people do write "This message is confidential, but B works"."""
    if not _NOTICE_OPENING.match(lines[index]):
        return False
    paragraph = "\n".join(lines[index : index + _MAX_NOTICE_LINES]).partition("\n\n")[0]
    return len(set(_LEGAL_TERM.findall(paragraph.replace("\n", " ").lower()))) >= 2
