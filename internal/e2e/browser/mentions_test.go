package browser

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func (p *tab) isOffered(labels string) {
	p.t.Helper()
	p.await(`[...document.querySelectorAll("#mentions:popover-open li:not([hidden])")].map(li => li.dataset.label).join("|") === %s`, labels)
}

func (p *tab) hasUnread(count string) {
	p.t.Helper()
	p.await(`(badge => badge.hidden ? "0" : badge.firstChild.textContent)(document.getElementById("unread")) === %s`, count)
}

func TestAMentionIsPickedHeardOfAndCleared(t *testing.T) {
	r := newRoom(t)
	r.review(threeSteps)
	r.newUser("Sam Lee")
	_, invitation := r.invite("Sam Lee", "approver")
	phone := r.browser.newPhone(r.proxy.URL)
	phone.signIn(invitation)
	phone.tap("Inbox")
	phone.link("live")

	// By keyboard. Escape closes the list, and leaves the form.
	r.click("Comment on a step")
	r.fill("#comment [name=step]", "2")
	r.typeIn("Is gzip enough, @le")
	r.isOffered("Sam Lee #2|Sam Lee")
	r.sees("cannot see this session")
	r.audit("the list of people")
	r.photograph("mention-list")
	r.press(kb.Escape)
	r.isOffered("")
	r.typeIn("e")
	r.isOffered("Sam Lee #2|Sam Lee")
	r.press(kb.Enter)
	r.typeIn("and @")
	r.isOffered("Sam Lee #2|Sam Lee")
	r.press(kb.ArrowDown)
	r.press(kb.Tab)
	r.click("Add comment")
	r.sees("Is gzip enough, @Sam Lee #2 and @Sam Lee", "@Sam Lee had no access")

	phone.hasUnread("1")
	phone.await(`document.title.startsWith("(2) ")`)
	phone.sees("Mentions and replies")
	phone.audit("an inbox with a mention")
	phone.photograph("mention-inbox")
	phone.onPhone() // an audit ends at a desk's width
	phone.tap("Mention")
	phone.await(`document.querySelector(".thread:target")?.checkVisibility()`)
	phone.link("live")
	phone.hasUnread("0")

	// By touch. The owner's page has the thread on its screen, so only one that is folded stays unread.
	r.run(`document.querySelector(".thread summary").click()`)
	phone.tap("Your reply")
	phone.typeIn("Yes, @a")
	phone.isOffered("Admin")
	phone.touchAt(read[point](phone, `(({x, y}) => ({x: x + 20, y: y + 20}))(document.getElementById("mentions").getBoundingClientRect())`))
	phone.await(`document.activeElement.value === "Yes, @Admin "`)
	phone.tap("Reply")
	r.hasUnread("1")
	r.run(`document.querySelector(".thread summary").click()`)
	r.hasUnread("0")
	phone.photograph("mention-thread")
}
