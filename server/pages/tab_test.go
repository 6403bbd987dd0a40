package pages_test

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// tab is a page in a browser without scripts. It posts what the HTML says to,
// so that a field which the views and the handlers name differently fails a test.
type tab struct {
	*site
	root *html.Node
}

func (s *site) open(path string) tab {
	s.t.Helper()
	w := s.request(http.MethodGet, path, nil, "text/html")
	if w.Code != http.StatusOK {
		s.t.Fatalf("GET %s: %d %s", path, w.Code, w.Body)
	}
	return tab{s, must(html.Parse(w.Body))}
}

func (s *site) openSession(id string) tab { return s.open("/sessions/" + id) }

func attr(n *html.Node, key string) (string, bool) {
	i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key })
	if i < 0 {
		return "", false
	}
	return n.Attr[i].Val, true
}

func get(n *html.Node, key string) string {
	value, _ := attr(n, key)
	return value
}

func text(root *html.Node) string {
	var out strings.Builder
	for n := range root.Descendants() {
		if n.Type == html.TextNode {
			out.WriteString(n.Data)
		}
	}
	return out.String()
}

func (b tab) shows(words string) bool { return strings.Contains(text(b.root), words) }

// find returns the first element whose words are label, or begin with it and a revision.
func (b tab) find(tag, label string) *html.Node {
	b.t.Helper()
	for n := range b.root.Descendants() {
		if n.Type != html.ElementNode || n.Data != tag {
			continue
		}
		if got := strings.TrimSpace(text(n)); got == label || strings.HasPrefix(got, label+" revision ") {
			return n
		}
	}
	b.t.Fatalf("the page has no <%s> %q", tag, label)
	return nil
}

func formOf(n *html.Node) *html.Node {
	for ancestor := range n.Ancestors() {
		if ancestor.Data == "form" {
			return ancestor
		}
	}
	return nil
}

func belongs(field, form *html.Node) bool {
	if id, named := attr(field, "form"); named {
		return id == get(form, "id")
	}
	return formOf(field) == form
}

// submit presses a button, with the named fields of its form changed.
func (b tab) submit(label string, changed url.Values) *httptest.ResponseRecorder {
	b.t.Helper()
	button := b.find("button", label)
	form, values, names := formOf(button), url.Values{}, map[string]bool{}
	for n := range b.root.Descendants() {
		name := get(n, "name")
		if name == "" || !belongs(n, form) {
			continue
		}
		names[name] = true
		_, checked := attr(n, "checked")
		switch {
		case n.Data == "textarea":
			values.Add(name, text(n))
		case n.Data == "select":
			values.Add(name, get(n.FirstChild, "value"))
		case n == button, get(n, "type") == "hidden", checked:
			values.Add(name, cmp.Or(get(n, "value"), "on"))
		}
	}
	for name, list := range changed {
		if !names[name] {
			b.t.Fatalf("the form of %q has no field %q", label, name)
		}
		values[name] = slices.Clone(list)
	}
	for _, list := range values {
		for i := range list {
			list[i] = strings.ReplaceAll(list[i], "\n", "\r\n")
		}
	}
	action, _, _ := strings.Cut(cmp.Or(get(button, "formaction"), get(form, "action")), "#")
	return b.request(strings.ToUpper(get(form, "method")), action, values, "text/html")
}

// press is submit for a form that must go through. It returns the session to which it leads.
func (b tab) press(label string, changed url.Values) string {
	b.t.Helper()
	w := b.submit(label, changed)
	if w.Code != http.StatusSeeOther {
		b.t.Fatalf("%s: %d %s", label, w.Code, w.Body)
	}
	return strings.TrimPrefix(w.Header().Get("Location"), "/sessions/")
}
