package browser

import (
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/serviceworker"
	"github.com/chromedp/chromedp"

	"planroom/internal/e2e/rig"
)

func TestAppInstallsAndKeepsOnlyItsOfflinePage(t *testing.T) {
	r := launchWhole(t).newRoom()
	r.openHome()
	r.await(`navigator.serviceWorker.controller`)
	id := r.review(threeSteps)
	result, err := chromedp.Call(r.ctx, page.GetInstallabilityErrors, cdp.Empty{})
	if err != nil || len(result.InstallabilityErrors) > 0 {
		t.Fatalf("not installable: %s (%v)", literal(result), err)
	}

	r.open(r.session.URL)
	r.sees("Compress them")
	r.awaitAsync(`caches.keys().then(([name]) => caches.open(name)).then(cache => cache.keys())
		.then(kept => kept.map(request => request.url.split("/").pop()).sort())`,
		[]string{"base.css", "icon.svg", "offline", "offline.js"})

	r.watch.excuseOutage()
	r.proxy.Cut()
	r.open(r.session.URL)
	r.sees("Planroom is out of reach")
	r.photograph("offline")
	r.proxy.Mend()
	r.sees("Compress them")
	r.stillWaiting(id)
}

func TestWorkerShowsAPushThatLeadsOnlyHere(t *testing.T) {
	r := launchWhole(t).newRoom()
	r.openHome()
	r.await(`navigator.serviceWorker.controller`)
	call(r.tab, browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "notifications"}, Setting: "granted", Origin: r.proxy.URL,
	})
	call(r.tab, serviceworker.Enable, cdp.Empty{})

	// A click on a notification cannot be sent from here, so the worker is given the event.
	var worker *tab
	targets, err := chromedp.Targets(r.ctx)
	if err != nil {
		t.Fatal(err)
	}
	for _, target := range targets {
		if target.Type == "service_worker" && target.URL == r.proxy.URL+"/sw.js" {
			ctx, detach := chromedp.NewContext(r.ctx, chromedp.WithTargetID(target.TargetID))
			t.Cleanup(detach)
			worker = &tab{t: t, ctx: ctx}
		}
	}
	if worker == nil {
		t.Fatal("the worker is not running")
	}
	if err := chromedp.Do(worker.ctx); err != nil {
		t.Fatal(err)
	}
	worker.run(`const original = registration.showNotification.bind(registration);
		self.shown = [];
		registration.showNotification = (...args) => original(...args).then(() => shown.push(args[0]));
		clients.openWindow = async url => { self.opened = url }`)

	for i, push := range []struct{ data, title, path string }{
		{`{"title":"Logs","body":"A plan waits.","url":"/sessions/s?call=c","tag":"c"}`, "Logs", "/sessions/s?call=c"},
		{`{"title":"Other","url":"https://elsewhere.test/sessions/s"}`, "Other", "/sessions/s"},
		{`not JSON`, "Planroom", "/inbox"},
	} {
		// The first registration of a new profile is number 0.
		call(r.tab, serviceworker.DeliverPushMessage, serviceworker.DeliverPushMessageParams{Origin: r.proxy.URL, RegistrationID: "0", Data: push.data})
		worker.await(`shown[%s] === %s`, i, push.title)
		rig.Eventually(t, "a click to open "+push.path, func() bool {
			worker.run(`registration.getNotifications().then(all => all.forEach(notification =>
				dispatchEvent(Object.assign(new NotificationEvent("notificationclick", {notification}), {waitUntil() {}}))))`)
			return read[bool](worker, `self.opened === `+literal(r.proxy.URL+push.path))
		})
	}
}
