package browser

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	qr "github.com/piglig/go-qr"

	"planroom/internal/e2e/rig"
)

// scan reads the QR code from the tab's pixels.
func (p *tab) scan() string {
	p.t.Helper()
	shot, err := p.screenshot()
	if err != nil {
		p.t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(shot))
	if err != nil {
		p.t.Fatal(err)
	}
	box := read[[4]int](p, `(box => [box.left, box.top, box.right, box.bottom].map(Math.round))(qr.getBoundingClientRect())`)
	code := image.NewGray(image.Rect(0, 0, box[2]-box[0], box[3]-box[1]))
	draw.Draw(code, code.Bounds(), picture, image.Pt(box[0], box[1]), draw.Src)
	text, err := qr.Decode(code)
	if err != nil {
		p.t.Fatal(err)
	}
	return text
}

func (p *tab) pairingCode() string {
	p.t.Helper()
	p.await(`document.querySelector("p#code")`)
	return read[string](p, `document.querySelector("p#code").textContent`)
}

// The desktop uses 127.0.0.1, and the phone a name for it, as under --lan. So
// they share no cookie, and the phone's pages are not a secure context.
func TestPhoneIsPairedAndDecidesOverPlainHTTP(t *testing.T) {
	browser, proxy := launch(t), rig.NewProxy(t)
	lan := onLAN(proxy)
	r := browser.newSignedOutRoom(proxy, lan)

	desktop := r.browser.newTab(r.proxy.URL)
	desktop.signIn(strings.Replace(r.server.SignInURL(), lan, r.proxy.URL, 1))
	desktop.open(r.proxy.URL + "/settings")
	desktop.click("Pair a phone")
	desktop.click("Show a code")
	code := desktop.pairingCode()
	desktop.sees("push notifications need https")
	link := desktop.scan()
	if want := lan + "/sign-in/code?code=" + code; link != want {
		t.Fatalf("the QR code says %s, want %s", link, want)
	}
	desktop.photograph("pair")

	r.setViewport(360, 740, chromedp.EmulateMobile)
	r.open(link)
	r.await(`!isSecureContext && !navigator.serviceWorker`)
	r.click("Sign in")
	r.link("live")
	desktop.sees("is now signed in as Admin")
	desktop.photograph("paired")
	id := r.review(threeSteps)
	r.click("Approve and Exit")
	r.result(id, fields{"exited": true})

	// The installed app has no camera: it arrives signed out, and a code is typed.
	r.open(lan)
	r.click("Sign out")
	r.sees("Sign in with a code")
	r.open(r.session.URL)
	r.click("Sign in with a code")
	r.watch.excuse("status of 410")
	r.write("Pairing code", code)
	r.click("Sign in")
	r.sees("mistyped, used or expired")
	r.photograph("pair-typed")
	desktop.click("Make a new code")
	desktop.await(`document.querySelector("p#code")?.textContent !== %s`, code)
	r.write("Pairing code", strings.ToLower(desktop.pairingCode()))
	r.click("Sign in")
	r.await(`location.href === %s`, r.session.URL)
}

func TestPairingOnLoopbackSaysSoAndGuessesAreLimited(t *testing.T) {
	r := newRoom(t)
	r.open(r.proxy.URL + "/pair")
	r.click("Show a code")
	code := r.pairingCode()
	r.sees("A phone cannot reach this Planroom", "--lan")
	r.await(`!document.querySelector("#qr")`)
	r.photograph("pair-loopback")

	try := func(code string) int {
		response, err := http.PostForm(r.server.URL+"/sign-in/code", url.Values{"code": {code}})
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		_, _ = io.Copy(io.Discard, response.Body)
		return response.StatusCode
	}
	for wrong := 0; try("00000-00000") == http.StatusGone; wrong++ {
		if wrong > 20 {
			t.Fatal("guesses are not limited")
		}
	}
	if status := try(code); status != http.StatusTooManyRequests {
		t.Errorf("past the limit, the right code got status %d", status)
	}
}
