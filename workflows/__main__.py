from workflows.containers import ROOT
from workflows.render import render

for path, text in render().items():
    path.write_text(text, "utf-8")
    print(path.relative_to(ROOT))
