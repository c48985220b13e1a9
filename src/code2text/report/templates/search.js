const box = document.getElementById("search");
const plain = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f.]/g, "").toLowerCase();
const rows = [...document.querySelectorAll("#code-table tbody tr")];
const texts = rows.map((row) => plain(row.textContent));

function search() {
  const words = plain(box.value).split(/\s+/);
  rows.forEach((row, i) => (row.hidden = !words.every((word) => texts[i].includes(word))));
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("found").value = `${shown} of ${rows.length} codes`;
}

if (box) {
  box.addEventListener("input", search);
  search();
}
