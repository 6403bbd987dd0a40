package rig

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path"
	"strings"
	"testing"
)

// Visitor speaks HTTP as a browser without scripts does, and keeps its cookies.
// It follows no redirect, so that a test can see one: see [Visitor.Following].
type Visitor struct {
	// HTTP sends the requests. A test may replace its transport.
	HTTP *http.Client

	t testing.TB
}

// NewVisitor returns a visitor who has not signed in.
func NewVisitor(t testing.TB) Visitor {
	t.Helper()
	jar, err := cookiejar.New(nil)
	Must(t, err)
	return Visitor{t: t, HTTP: &http.Client{
		Jar: jar, Timeout: Patience, Transport: &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// SignIn returns a visitor who has opened a sign-in link at this server, pressed
// its button, and arrived at the page that comes next.
func (s *Server) SignIn(link string) Visitor {
	s.t.Helper()
	v := NewVisitor(s.t)
	v.Get(s.URL+"/sign-in/"+path.Base(link)).Expect(http.StatusOK, "Welcome")
	next := v.Post(s.URL+"/sign-in", url.Values{"link": {link}}).Expect(http.StatusSeeOther).Header.Get("Location")
	v.Following().Get(s.URL + next).Expect(http.StatusOK)
	return v
}

// Following returns a visitor with the same cookies, who follows redirects.
func (v Visitor) Following() Visitor {
	client := *v.HTTP
	client.CheckRedirect = nil
	return Visitor{t: v.t, HTTP: &client}
}

// Send makes a request, and returns the reply whatever its status. headers are names and values in turn.
func (v Visitor) Send(method, address, body string, headers ...string) Page {
	v.t.Helper()
	request, err := http.NewRequest(method, address, strings.NewReader(body))
	Must(v.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := v.HTTP.Do(request)
	Must(v.t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	Must(v.t, err)
	return Page{Status: response.StatusCode, Header: response.Header, Body: string(data), t: v.t, request: method + " " + address}
}

// Get is [Visitor.Send] for a GET.
func (v Visitor) Get(address string, headers ...string) Page {
	v.t.Helper()
	return v.Send(http.MethodGet, address, "", headers...)
}

// Post submits a form.
func (v Visitor) Post(address string, form url.Values) Page {
	v.t.Helper()
	return v.Send(http.MethodPost, address, form.Encode(), "Content-Type", "application/x-www-form-urlencoded")
}

// Page is the reply to a [Visitor].
type Page struct {
	Status int
	Header http.Header
	Body   string

	t       testing.TB
	request string
}

// Expect ends the test unless the page has the status, and fails it for each text that the page lacks.
func (p Page) Expect(status int, texts ...string) Page {
	p.t.Helper()
	if p.Status != status {
		p.t.Fatalf("%s: got status %d, want %d: %s", p.request, p.Status, status, p.Body)
	}
	Contains(p.t, p.Body, texts...)
	return p
}
