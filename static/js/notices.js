// Replaces the page's notices with one that says what went wrong.
export function showProblem(text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice bad", textContent: text });
  notice.setAttribute("role", "alert");
  document.getElementById("notices").replaceChildren(notice);
  notice.scrollIntoView({ block: "center" });
}
