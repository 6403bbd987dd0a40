package browser

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"planroom/internal/e2e/rig"
)

// signIn uses a sign-in link as a person does, and waits for the page that it leads to.
func (p *tab) signIn(link string) {
	p.t.Helper()
	p.open(link)
	p.click("Sign in")
	p.link("live")
}

// signInByCookie uses a sign-in link outside the browser, and gives the tab the cookie. It loads two pages fewer than signIn.
func (p *tab) signInByCookie(link string) {
	p.t.Helper()
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.PostForm(p.watch.origin+"/sign-in", url.Values{"link": {link}})
	if err != nil {
		p.t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusSeeOther {
		p.t.Fatalf("signing in got %s", response.Status)
	}
	for _, cookie := range response.Cookies() {
		if cookie.MaxAge >= 0 {
			call(p, network.SetCookie, network.SetCookieParams{
				URL: p.watch.origin, Name: cookie.Name, Value: cookie.Value, HTTPOnly: &cookie.HttpOnly, SameSite: network.CookieSameSiteLax,
			})
		}
	}
}

func TestPhoneLandsOnThePlanThroughSignIn(t *testing.T) {
	r := newRoom(t)
	id := r.review(threeSteps + "\n```sh\nfind /var/log -type f -name '*.log' -mtime +30 -print0 | xargs -0 gzip --best --verbose\n```\n")
	r.click("Sign out")
	r.sees("Planroom has no passwords")
	r.setViewport(360, 740, chromedp.EmulateMobile)

	r.open(r.session.URL)
	r.write("Sign-in link", r.server.Admin.NewSignInURL())
	r.click("Sign in")
	r.sees("Compress them")
	r.await(`document.documentElement.scrollWidth <= 360`)
	r.await(`[...decision.querySelectorAll("button")].filter(button => button.checkVisibility())
		.map(button => button.getBoundingClientRect()).every(box => box.height >= 44 && box.bottom <= innerHeight)`)
	r.click("Approve and Exit")
	r.result(id, fields{"exited": true})
	r.sees("approved the plan")
}

func TestSigningOutClosesTheOtherTabs(t *testing.T) {
	r := newRoom(t)
	id := r.review(threeSteps)
	r.sees("Approve and Exit")

	other := r.browser.newTab(r.proxy.URL)
	other.open(r.proxy.URL)
	r.watch.excuse("status of 401")
	other.click("Sign out")
	r.link("closed")
	r.sees("You are signed out")
	r.stillWaiting(id)
}

func TestTerminalIsConnectedInTheBrowser(t *testing.T) {
	r := newRoom(t)
	login := rig.NewMachine(t).Start("login", "--server", r.proxy.URL)
	r.open(login.Await(`(http://\S+/logins/\w+)\s`))
	r.sees(login.Await(`\b[A-Z2-7]{4}-[A-Z2-7]{4}\b`))
	r.click("Connect")
	r.sees("Terminal connected")
	if status := login.Wait(); status != 0 {
		t.Errorf("planroom login gave exit status %d", status)
	}
}

func TestFormsWorkWithoutScripts(t *testing.T) {
	r := newRoom(t)
	id := r.review(threeSteps)
	r.reopenWithoutScripts()
	r.await(`document.body.dataset.link === undefined`)

	r.click("Revise")
	r.write("Feedback", "Keep a week of logs.")
	r.click("Send feedback")
	r.result(id, fields{"exited": false, "feedback": "Keep a week of logs."})
	r.click("Conversation")
	r.sees("asked for a revision")

	id = r.ask("exit_plan_mode", fields{"plan": threeSteps})
	r.open(r.session.URL)
	r.click("Approve and Exit revision 2")
	r.result(id, fields{"exited": true})
}
