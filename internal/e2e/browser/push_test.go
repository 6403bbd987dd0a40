package browser

import (
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/notify/notifytest"
)

// Chromium cannot reach its push service from a test, so this plays the part of
// PushManager that would, and the person's answer to the prompt.
const pushService = `
	Object.defineProperty(Notification, "permission", {get: () => localStorage.permission ?? "default"});
	Notification.requestPermission = async () => localStorage.permission = localStorage.answer;
	PushManager.prototype.getSubscription = async () => localStorage.serverKey ? {
		endpoint: JSON.parse(localStorage.subscription).endpoint,
		toJSON: () => ({...JSON.parse(localStorage.subscription), expirationTime: null}),
		unsubscribe: async () => delete localStorage.serverKey,
	} : null;
	PushManager.prototype.subscribe = function (options) {
		localStorage.serverKey = options.applicationServerKey;
		return this.getSubscription();
	};`

func TestPushIsTurnedOnAndOffInSettings(t *testing.T) {
	browser := launchWhole(t)
	phone, unlisted := notifytest.NewDevice(t), notifytest.NewDevice(t)
	r := browser.newRoom("--push-service", phone.URL)
	settings := r.proxy.URL + "/settings"
	r.beforeEachPage(pushService)
	r.open(settings)
	r.sees("Notifications are off for this device")

	r.watch.excuse("400")
	r.run(`localStorage.answer = "granted"; localStorage.subscription = ` + literal(literal(unlisted.Subscription)))
	r.click("Turn on notifications")
	r.sees("does not know the push service", "Notifications are off")
	r.photograph("push-refused")

	r.run(`localStorage.subscription = ` + literal(literal(phone.Subscription)))
	r.click("Turn on notifications")
	r.sees("Notifications are on for this device")
	r.open(settings)
	r.sees("Notifications are on for this device")
	r.photograph("push-on")

	r.enter(true)
	r.open(settings)
	r.agent.Call(r.session.ID, "exit_plan_mode", "review", fields{"plan": threeSteps})
	rig.Eventually(t, "a push", func() bool { return len(phone.Requests()) > 0 })
	r.open(r.proxy.URL + phone.Pushes(read[string](r.tab, `localStorage.serverKey`))[0].URL)
	r.sees("Approve and Exit")

	r.open(settings)
	r.click("Turn off notifications")
	r.sees("Notifications are off for this device")
	r.run(`fetch("/api/v1/push").then(reply => reply.json()).then(status => window.status_ = status)`)
	r.await(`window.status_ && !status_.endpoint && !localStorage.serverKey`)

	r.run(`localStorage.answer = "denied"`)
	r.click("Turn on notifications")
	r.sees("Notifications are blocked for this site")
	r.seesNo("Turn on notifications")

	for _, c := range []struct{ script, reason string }{
		{`delete window.PushManager`, "This browser has no push notifications"},
		{`navigator.standalone = false; Object.defineProperty(navigator, "maxTouchPoints", {value: 5})`, "Add to Home Screen"},
		{`Object.defineProperty(window, "isSecureContext", {value: false})`, "Notifications need https"},
	} {
		r.beforeEachPage(c.script)
		r.open(settings)
		r.sees(c.reason)
	}
}
