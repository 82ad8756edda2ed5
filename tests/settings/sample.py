SMALLEST = {
    "top": [],
    "owner": ['name = "Ren\xe9e Okafor"', 'email = "renee@okafor.example"', 'zone = "America/New_York"'],
    "calendar": ['url = "https://dav.okafor.example/"', 'write = "Work"'],
    "mail": ['smtp = "smtp://127.0.0.1:2525"'],
}


def settings_text(**tables):
    """The smallest settings, with these lines. A table named with a capital is a group."""
    lines = []
    for table in SMALLEST | tables:
        added = tables.get(table, "").splitlines()
        keys = {line.partition(" =")[0] for line in added}
        if table != "top":
            lines.append(f"[groups.{table}]" if table[0].isupper() else f"[{table}]")
        lines += [line for line in SMALLEST.get(table, []) if line.partition(" =")[0] not in keys] + added
    return "\n".join(lines) + "\n"
