// The ways in which files come to an engine that keeps its own: the pickers, the example, and a drop.
import { element } from "./dom.js";

/** A file that is named by its path, as inputs are grouped by folder. @param {File} file @param {string} path */
const named = (file, path) => new File([file], path);

/** @param {FileSystemEntry} entry @returns {Promise<File[]>} */
async function filesOfEntry(entry) {
  if (entry.isFile) {
    const file = await new Promise((done, fail) => /** @type {FileSystemFileEntry} */ (entry).file(done, fail));
    return [named(file, entry.fullPath.replace(/^\//, ""))];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) { // A folder's entries come in batches.
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (batch.length === 0) return files;
    for (const each of batch) files.push(...await filesOfEntry(each));
  }
}

/** @param {FileSystemHandle} handle @param {string} path @returns {Promise<File[]>} */
async function filesOfHandle(handle, path = handle.name) {
  if (handle instanceof FileSystemFileHandle) return [named(await handle.getFile(), path)];
  const files = [];
  for await (const each of /** @type {FileSystemDirectoryHandle} */ (handle).values()) {
    files.push(...await filesOfHandle(each, `${path}/${each.name}`));
  }
  return files;
}

/**
 * Chromium lets a page from a disk read no entry, but gives it a handle, which other browsers lack.
 * @param {DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemHandle> }} item
 */
async function filesOfItem(item) {
  const entry = item.webkitGetAsEntry();
  if (!entry?.isDirectory) return item.getAsFile() ?? [];
  const handle = location.protocol === "file:" && item.getAsFileSystemHandle?.();
  const files = await (handle ? filesOfHandle(await handle) : filesOfEntry(entry));
  return files.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
}

/** The items can be asked only during the event, so all are begun at once. @param {DataTransfer} dropped */
const filesOf = async ({ items }) => (await Promise.all(Array.from(items, filesOfItem))).flat();

/** Has a button open a hidden picker. @param {string} id @param {(files: File[]) => void} onPick */
export function offerPicker(id, onPick) {
  const picker = element(`${id}-picker`, HTMLInputElement);
  element(id).onclick = () => picker.click();
  picker.onchange = () => {
    onPick([...picker.files ?? []].map((file) => named(file, file.webkitRelativePath || file.name)));
    picker.value = ""; // Otherwise the same file could not be chosen again.
  };
}

/** @param {(files: File[] | Promise<File[]>) => void} open */
export function offerOpening(open) {
  offerPicker("files", open);
  offerPicker("folder", open);
  document.ondragover = document.ondragleave = document.ondrop = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", event.type === "dragover" || event.relatedTarget !== null);
    if (event.type === "drop") open(filesOf(event.dataTransfer));
  };
}
