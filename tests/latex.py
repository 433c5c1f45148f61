import subprocess


def compile_tables(paths, folder):
    """The exit status of pdflatex on a document, all.tex in ``folder``, that holds the tables."""
    body = "".join(f"{path.read_text()}\\clearpage\n" for path in paths)
    (folder / "all.tex").write_text(
        "\\documentclass{article}\\usepackage{booktabs,graphicx}\n"
        f"\\begin{{document}}\n{body}\\end{{document}}\n"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    return subprocess.run(command, cwd=folder, check=False).returncode
