// Dropping files and folders on the upload form.

const form = document.querySelector("[data-drop]");

async function* filesIn(entry) {
  if (entry.isFile) {
    yield [entry.fullPath.slice(1), await new Promise((resolve, reject) => entry.file(resolve, reject))];
    return;
  }
  const reader = entry.createReader();
  // A folder's entries come a hundred at a time.
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const child of batch) yield* filesIn(child);
  }
}

async function take(dropped) {
  const roots = [...dropped.items].filter((item) => item.kind === "file").map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const chosen = new DataTransfer();
  const paths = [];
  for (const root of roots) {
    for await (const [path, file] of root instanceof File ? [[root.name, root]] : filesIn(root)) {
      chosen.items.add(file);
      paths.push(path);
    }
  }
  form.querySelector("[type=file]").files = chosen.files;
  form.querySelector("[name=paths]").value = paths.join("\n");
  form.requestSubmit();
}

if (form) {
  const input = form.querySelector("[type=file]");
  const status = form.querySelector("[role=status]");
  input.addEventListener("change", () => (form.querySelector("[name=paths]").value = ""));
  addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("over");
  });
  addEventListener("dragleave", () => form.classList.remove("over"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    form.classList.remove("over");
    take(event.dataTransfer).catch(() => (status.textContent = "Those files could not be read. Choose them with the button."));
  });
  form.addEventListener("submit", (event) => {
    const most = Number(form.dataset.drop);
    if (input.files.length > most) {
      event.preventDefault();
      status.textContent = `One upload can hold ${most} loose files. Put these in a zip.`;
      return;
    }
    form.querySelector("progress").hidden = false;
    status.textContent = `Uploading ${input.files.length === 1 ? input.files[0].name : `${input.files.length} files`}…`;
  });
}
