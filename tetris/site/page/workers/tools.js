// One run of one of LLVM's tools, from @yowasp/clang. `tetris site` also runs this, under Node.js.

// From [path, bytes] to folders within folders.
export function treeOf(files) {
  const root = Object.create(null);
  for (const [path, bytes] of files) {
    const names = path.split("/").filter(Boolean), last = names.pop();
    names.reduce((folder, name) => (folder[name] ??= Object.create(null)), root)[last] = bytes;
  }
  return root;
}

export function joined(chunks) {
  const all = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let start = 0;
  for (const chunk of chunks) {
    all.set(chunk, start);
    start += chunk.length;
  }
  return all;
}

// `crash` is what ended the tool, if it did not end by itself.
export function runTool({ commands, Exit }, [name, ...args], files) {
  const output = [], said = [];
  const into = (chunks) => (bytes) => bytes && chunks.push(bytes.slice());
  const result = { works: true, crash: null };
  try {
    commands[name](args, treeOf(files), { synchronously: true, decodeASCII: false, stdout: into(output), stderr: into(said) });
  } catch (error) {
    Object.assign(result, { works: false, crash: error instanceof Exit ? null : error });
  }
  return { ...result, output: joined(output), said: new TextDecoder().decode(joined(said)) };
}
