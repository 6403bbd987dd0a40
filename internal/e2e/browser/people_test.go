package browser

import (
	"net/http"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/sso/ssotest"
	"planroom/internal/wire"
)

// shownSecret is shownIn for a new invitation or token.
func (p *tab) shownSecret() string {
	p.t.Helper()
	return p.shownIn("secret")
}

func TestInvitingPromotingAndDisabling(t *testing.T) {
	r := newRoom(t)
	r.openHome()
	r.watch.excuse("status of 409", "status of 410")
	r.click("People")
	r.write("Their name", "<b>Newcomer</b>")
	r.click("Create invitation")
	link := r.shownSecret()
	r.photograph("invitation")
	r.click("Done")

	r.clickLabelled("Manage Admin")
	r.click("Disable account")
	r.sees("Admin is the last administrator")
	r.open(r.proxy.URL + "/people")
	r.clickLabelled("Manage <b>Newcomer</b>")
	r.sees("Make administrator")
	r.photograph("person")
	r.click("Make administrator")
	r.await(`document.querySelectorAll(".rows .badge.attention").length === 2`)
	r.clickLabelled("Manage <b>Newcomer</b>")
	r.click("Disable account")
	r.sees("The team", "Disabled")
	r.photograph("people")
	r.open(link)
	r.sees("Read the plan") // a dead link leads someone who is signed in home

	r.click("People")
	r.clickLabelled("Manage <b>Newcomer</b>")
	r.click("Enable account")
	r.clickLabelled("Manage <b>Newcomer</b>")
	r.click("Create sign-in link")
	r.open(r.shownSecret())
	r.sees("This browser is signed in as Admin")
	r.photograph("replacing")
	r.click("Sign in as")
	r.link("live")
	r.sees("<b>Newcomer</b>")
}

func TestSettingsListAndRevokeWhatAPersonHas(t *testing.T) {
	r := newRoom(t)
	r.openHome()
	r.agent.Do("POST", "/runners", fields{"key": "k", "name": "build-box", "kind": "runbook", "agent": "Runbook"}, nil)
	r.click("Settings")
	r.write("Token name", "Nightly job")
	r.click("Create token")
	made := rig.NewClient(t, r.server.URL, r.shownSecret())
	made.NewSession(wire.NewSession{})
	r.click("Done")
	r.write("Your name", "Renamed")
	r.click("Save name")
	r.await(`document.querySelector(".account").innerText.includes("Renamed")`)
	r.sees("This device", "Nightly job", "build-box")
	r.photograph("settings")
	r.run(`document.getElementById("tokens").scrollIntoView()`)
	r.photograph("settings-tokens")

	for name, holder := range map[string]*rig.Client{"Nightly job": made, "build-box": r.agent} {
		r.clickLabelled("Revoke " + name)
		r.click("Revoke for good")
		r.seesNo(name)
		if status, _ := holder.Try("GET", "/me", nil, nil); status != http.StatusUnauthorized {
			t.Errorf("%s got %d after it was revoked", name, status)
		}
	}
	r.run(`document.querySelector("#devices .rows button").click()`)
	r.sees("Planroom has no passwords")
}

func TestSigningInThroughAProviderLandsOnTheWantedPage(t *testing.T) {
	provider := ssotest.Start(t)
	provider.Set(ssotest.Account{Token: ssotest.Claims{"sub": "1", "name": "Test member", "email": "member@work.test", "email_verified": true}})
	// Under another name than the provider's, so that the way back crosses sites.
	proxy := rig.NewProxy(t)
	public := onLAN(proxy)
	proxy.SetTargets(rig.NewMachine(t).Serve("--public-url", public, "--oidc-issuer", provider.URL, "--oidc-name", "Work",
		"--oidc-client-id", ssotest.ClientID, "--oidc-client-secret", ssotest.ClientSecret, "--oidc-domain", "work.test").Addr)

	p := launch(t).newTab(public)
	p.open(public + "/settings")
	p.photograph("sign-in-provider")
	p.click("Sign in with Work")
	p.sees("You sign in as member@work.test")
	for _, problem := range p.watch.take() {
		if !strings.HasPrefix(problem, "a request for "+provider.URL+"/authorize?") {
			t.Error(problem)
		}
	}
}

// shownIn returns the token or link that the page shows once, in the field with this id.
func (p *tab) shownIn(id string) string {
	p.t.Helper()
	p.sees("Copy it now")
	return read[string](p, `document.getElementById(`+literal(id)+`).value`)
}
