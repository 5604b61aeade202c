// In a worker: only this file reaches the network. To all else, `fetch` gives what is offered here.
const fetchForReal = self.fetch.bind(self), offered = new Map();

export async function download(address, onBytes) {
  const response = await fetchForReal(address);
  if (!response.ok) throw new Error(`${address} gives status ${response.status}`);
  const chunks = [], reader = response.body.getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    chunks.push(read.value);
    onBytes(read.value.length);
  }
  return new Blob(chunks);
}

export const offer = (name, contents) => offered.set(name, contents);

// So it does not matter what type the server gave a file.
self.fetch = async (address) => {
  const name = String(address).split("/").pop();
  return new Response(offered.get(name), { headers: { "Content-Type": "application/wasm" } });
};
self.WebSocket = self.XMLHttpRequest = undefined;
