package browser

import (
	"net/http"
	"testing"

	"planroom/planmode"
)

func TestALinkThatCannotBeOpenedLeadsToARequestedReview(t *testing.T) {
	r := newRoom(t)
	review := r.review(threeSteps)
	r.declare(planmode.Setup{Workspace: planmode.Workspace{Folder: "/srv/shop", Repository: "https://example.com/acme/shop.git", Branch: "main"}})
	r.server.Admin.Do(http.MethodPut, r.path("/second-approver"), nil, nil)
	_, rightAccount := r.newUser("Ana")
	_, wrongAccount := r.newUser("Ben")
	r.sees("Nobody can approve it yet")
	r.photograph("nobody-can-approve")

	reviewer := r.browser.newDevice(r.proxy.URL)
	reviewer.watch.excuse("404")
	reviewer.signInByCookie(wrongAccount)
	reviewer.open(r.session.URL)
	reviewer.sees("You cannot open this session", "Ben")
	reviewer.photograph("closed")

	owner := r.browser.newPhone(r.proxy.URL)
	owner.signInByCookie(r.server.Admin.NewSignInURL())
	owner.open(r.session.URL)
	owner.tap("Request a review")
	owner.sees("Becomes an approver")
	owner.tap("Ask Ana")
	owner.sees("Asked Ana", "Ana can approve it")
	r.sees("Asked Ana", "Ana can approve it")
	r.photograph("asked")

	reviewer.click("Sign out and use another account")
	reviewer.sees("Sign-in link")
	reviewer.open(rightAccount)
	reviewer.click("Sign in")
	reviewer.sees("Approve and Exit")
	reviewer.open(r.proxy.URL + "/inbox")
	reviewer.sees("Admin requested your review in acme/shop")
	reviewer.photograph("inbox-asked")
	reviewer.open(r.session.URL)
	reviewer.click("Approve and Exit")
	r.result(review, fields{"exited": true})
	owner.sees("Approved by Ana")
	r.photograph("decided")
}
