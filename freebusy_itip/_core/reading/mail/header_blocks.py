"""What a mail program writes above an earlier mail: a marker line, then From, Sent, To and Subject."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from freebusy_itip._core.reading.mail.attributions import CLOCK, DATE

_LABELS = {
    "from": "from|von|de|van|da|fra|från|frá|od|от|от кого|отправитель|від|від кого|lähettäjä|feladó|kimden"
    "|gönderen|de la|expéditeur|mittente|nadawca|šalje|από|dari|từ|差出人|送信元"
    "|送信者|发件人|寄件者|보낸 사람|보낸사람",
    "date": "date|sent|datum|gesendet|envoyé|envoyé le|fecha|enviado|enviado el|enviada em|enviados|data"
    "|inviato|verzonden|sendt|dato|skickat|wysłano|wysłane|odesláno|дата|отправлено|надіслано|lähetetty"
    "|päivämäärä|päiväys|dátum|elküldve|tarih|gönderildi|dată|trimis|日付|送信日時"
    "|message du|日時|发送时间|日期|보낸 날짜|날짜",
    "to": "to|an|à|a|pour|para|aan|til|till|do|komu|кому|vastaanottaja|címzett|kime|către|per|宛先|送信先"
    "|收件人|收件者|받는 사람|받는사람",
    "subject": "subject|betreff|objet|sujet|asunto|assunto|oggetto|onderwerp|emne|ämne|temat|předmět|predmet"
    "|тема|aihe|tárgy|konu|subiect|件名|主题|主旨|제목",
    "other": "cc|bcc|cco|kopie|kopie (cc)|copie à|copia|kopia|kopi|копия|抄送|reply-to|antwort an|répondre à"
    "|responder a|importance|wichtigkeit|importancia|priorität|attachments|anlagen|organization",
}
_FIELD_OF_LABEL = {label: field for field, labels in _LABELS.items() for label in labels.split("|")}
_FORWARD_MARKERS = (
    r"(?:begin |start of )?forwarded (?:message|e-?mail)(?: from .{1,120})?|forwarded by .{1,120}"
    r"|(?:anfang der )?weitergeleiteten? (?:nachricht|e-mail)"
    r"|(?:début du )?(?:message|e-mail|courriel) (?:transféré|réexpédié|transmis)"
    r"|(?:inicio del )?mensaje reenviado|(?:begin )?doorgestuurd bericht|(?:inizio )?messaggio inoltrato"
    r"|(?:início da )?mensagem (?:re)?encaminhada|(?:start på )?videresendt (?:besked|meddelelse|melding)"
    r"|vidarebefordrat (?:meddelande|mejl|brev)|välitetty viesti(?: alkaa)?"
    r"|(?:początek )?przekazan\w+ wiadomoś\w+"
    r"|wiadomość przesłana dalej|přeposlaná zpráva|továbbított (?:üzenet|levél)|İletilen (?:ileti|mesaj)"
    r"|(?:начало )?(?:переадресованн|пересылаем|перенаправленн|пересланн)\w+ сообщени\w"
    r"|メッセージを転送|転送されたメッセージ|転送メッセージ|转发的?邮件|전달된 메시지"
)
_REPLY_MARKERS = (
    r"original[ -]?(?:message|e-?mail|appointment|nachricht|meddelande)|reply message"
    r"|ursprüngliche (?:nachricht|mitteilung)|ursprünglicher termin|(?:message"
    r"|e-mail|mail) (?:d.origine|original)"
    r"|mensaje original|mensagem original|messaggio originale|(?:oorspronkelijk|origineel) bericht"
    r"|oprindelig (?:meddelelse|besked)|opprinnelig melding|ursprungligt meddelande|alkuperäinen viesti"
    r"|oryginalna wiadomość|wiadomość oryginalna|původní (?:zpráva|e-mail)"
    r"|исходное сообщение|原始邮件|元のメッセージ"
    r"|(?:please )?(?:reply|write|type your reply) above this line"
)
_MARKERS = rf"(?P<forward>{_FORWARD_MARKERS})|{_REPLY_MARKERS}"
_MARKER = re.compile(rf"[-_=*#]{{2}}[-_=*# ]*(?:{_MARKERS})[-_=*#: ]*", re.IGNORECASE)
_BARE_MARKER = re.compile(rf"(?:{_MARKERS}) ?[:\uff1a]", re.IGNORECASE)
_RUN_IN_MARKER = re.compile(rf"(?<!-)-{{3,40}} ?(?:{_MARKERS}) ?-{{3,40}}(?!-)", re.IGNORECASE)
_RUN_IN_LABEL = re.compile(
    "|".join(re.escape(label.capitalize()) + " ?: " for label in _FIELD_OF_LABEL) + "|CC ?: "
)
_FIELD = re.compile(r"\*{0,2}([^\W\d][^:\uff1a*\d]{0,24}?) ?\*{0,2}[:\uff1a]\*{0,2}(?!//) ?(.*)")
_MAX_BLOCK_LINES = 40
_MAX_STRAY_LINES = 2


@dataclass(frozen=True, slots=True)
class HeaderBlock:
    fields: dict[str, str]  # under from, date, to, subject and other
    end: int  # the first line after it


def is_marker(line: str) -> bool:
    return _marker(line) is not None


def is_forward_marker(line: str) -> bool:
    found = _marker(line)
    return bool(found and found["forward"])


def _marker(line: str) -> re.Match[str] | None:
    if len(line) > 250:
        return None
    found = _MARKER.fullmatch(line) or _BARE_MARKER.fullmatch(line)
    return found or (_BARE_MARKER.fullmatch(f"{line}:") if line.lower().startswith("begin ") else None)


def on_their_own_lines(line: str) -> list[str]:
    """Yahoo and Samsung run the marker and every header together in one line."""
    found = _RUN_IN_MARKER.search(line) if "---" in line else None
    if not found:
        return [line]
    fields = _RUN_IN_LABEL.sub(lambda label: f"\n{label[0]}", line[found.end() :]).split("\n")
    return [piece.strip() for piece in (line[: found.start()], found[0], *fields) if piece.strip()]


def header_block_at(lines: Sequence[str], start: int) -> HeaderBlock | None:
    first = _FIELD.match(lines[start]) if start < len(lines) else None
    if not first:
        return None
    if first[1].lower() not in _FIELD_OF_LABEL:
        return _foreign_block_at(lines, start)
    block = _read_fields(lines, start)
    fields = block.fields
    if "from" not in fields:
        return _foreign_block_at(lines, start)
    # "From: 2 pm / To: 4 pm / Date: 12 Jan 2027" is a proposal, and must stay.
    names_someone = "@" in fields["from"] or not re.search(r"\b\d", fields["from"])
    is_stamped = bool(CLOCK.search(fields.get("date", "")) and DATE.search(fields.get("date", "")))
    is_mail = "subject" in fields or is_stamped or ("@" in fields["from"] and len(fields) > 1)
    return block if names_someone and is_mail else None


def _read_fields(lines: Sequence[str], start: int) -> HeaderBlock:
    fields: dict[str, str] = {}
    current, end = "", start
    for index in range(start, min(start + _MAX_BLOCK_LINES, len(lines))):
        line = lines[index]
        found = _FIELD.match(line)
        field = _FIELD_OF_LABEL.get(found[1].lower()) if found else None
        if found and field and (field not in fields or field == "other"):
            current = field
            fields[field] = found[2]
        elif line and index == end and _continues(current, fields[current], line):
            fields[current] += f" {line}"
        elif index == end and (found or current == "subject") and _block_goes_on(lines, index, fields):
            pass  # a label that we do not know, or the rest of a wrapped subject
        elif line:
            break
        else:
            continue
        end = index + 1
    return HeaderBlock(fields, end)


def _block_goes_on(lines: Sequence[str], index: int, fields: dict[str, str]) -> bool:
    """Whether a field that is still missing follows closely, with no blank line on the way."""
    below = map(_FIELD.match, takewhile(bool, lines[index : index + _MAX_STRAY_LINES + 1]))
    labelled = {_FIELD_OF_LABEL.get(found[1].lower()) for found in below if found}
    return bool(labelled - {None, *fields})


def _continues(field: str, value: str, line: str) -> bool:
    if field in ("subject", "date"):
        return not value
    return not value or "@" in line or value.endswith((",", ";", "<")) or line.endswith((",", ";", "<"))


def _foreign_block_at(lines: Sequence[str], start: int) -> HeaderBlock | None:
    """In any language: labelled lines, the first with an address and another with a full time stamp."""
    values = []
    for line in lines[start : start + 6]:
        if not (found := _FIELD.match(line)):
            break
        values.append(found[2])
    has_stamp = any(DATE.search(value) and CLOCK.search(value) for value in values[1:])
    if len(values) < 3 or not has_stamp or not re.search(r"@[\w.-]+[>\]]", values[0]):
        return None
    return HeaderBlock({"from": values[0]}, start + len(values))
