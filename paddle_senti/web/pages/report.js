// Starts the one-file report, whose data is gzipped JSON in Base64.

async function unpacked(base64) {
  const binary = atob(base64), bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const packed = document.getElementById("data");
unpacked(packed.textContent).then(data => Report.mount(document.querySelector("main"), data));
packed.remove();
