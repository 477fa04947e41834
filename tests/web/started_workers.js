// Starting Python would take most of the page's tests' time. So the tab that opened the tests' tab owns its workers,
// and lends them again after a reload, much as one server serves every test. Any other tab starts its own.
{
  const { Worker } = window;
  const workers = [];

  window.lendWorker = (borrower, url, options) => {
    let worker = workers.find((each) => each.isIdle && !each.borrower.defaultView);
    if (!worker) {
      worker = new Worker(url, options);
      workers.push(worker);
      worker.addEventListener("message", ({ data }) => {
        worker.isIdle = Boolean(data.isReady || data.reply);
      });
    }
    worker.borrower = borrower;
    worker.postMessage = (message) => {
      if (message.files && worker.isIdle) return worker.onmessage({ data: { isReady: true } });
      worker.isIdle = false;
      Worker.prototype.postMessage.call(worker, message);
    };
    return worker;
  };

  if (window.opener)
    window.Worker = new Proxy(Worker, { construct: (_, given) => opener.lendWorker(document, ...given) });
}
