// The addresses of the API and of the console's own pages.

/** A refusal from the master. */
export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

function withQuery(path, query = {}) {
  const text = new URLSearchParams(Object.entries(query).filter(([, value]) => value)).toString();
  return text ? `${path}?${text}` : path;
}

async function call(method, path, query) {
  const response = await fetch(withQuery(`/api${path}`, query), { method });
  const body = await response.json();
  if (!response.ok) throw new ApiError(response.status, body.error);
  return body;
}

export const get = (path, query) => call('GET', path, query);
export const post = (path) => call('POST', path);

export const links = {
  jobs: (from) => withQuery('#/jobs', { from }),
  job: (id) => withQuery('#/job', { id }),
  files: (path, page) => withQuery('#/files', { path, ...page }),
  download: (path) => withQuery('/api/files/download', { path }),
};
