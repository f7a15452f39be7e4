// Questions to the server. A newer one cancels the last, so a slow answer is never shown.

export function asker() {
  let pending;

  // Resolves to the answer, to {error}, or to null when a newer question has been asked.
  return async function ask(path, body) {
    pending?.abort();
    const { signal } = (pending = new AbortController());
    const post = body && {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    };
    let answer;
    try {
      const response = await fetch(path, { signal, ...post });
      answer = response.ok ? await response.json() : { error: await response.text() };
    } catch {
      answer = { error: "The server does not answer. Is stepcheck serve still running?" };
    }
    return signal.aborted ? null : answer;
  };
}

// The server escapes all text in the HTML that it sends.
export function show(element, answer) {
  if (answer.error) element.textContent = answer.error;
  else element.innerHTML = answer.html;
}
