package api

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

const v1 = "/api/v1"

// client sends requests under one set of headers, to paths below base.
type client struct {
	t      *testing.T
	base   string
	header http.Header
}

// with returns a client that also sends a header.
func (c client) with(name, value string) client {
	c.header = c.header.Clone()
	c.header.Set(name, value)
	return c
}

func (c client) bearing(token string) client { return c.with("Authorization", "Bearer "+token) }

// under returns a client whose paths begin further down.
func (c client) under(path string) client {
	c.base += path
	return c
}

func (c client) get(path string) reply        { return c.send("GET", path, "") }
func (c client) post(path, body string) reply { return c.send("POST", path, body) }
func (c client) delete(path string) reply     { return c.send("DELETE", path, "") }

func (c client) submit(path, form string) reply {
	return c.with("Content-Type", "application/x-www-form-urlencoded").post(path, form)
}

// send may be called from any goroutine: a failure is a reply with no status.
// It follows no redirect, and keeps no connection that a restart would break.
// Every exchange is held against the OpenAPI document.
func (c client) send(method, path, body string) reply {
	r := reply{t: c.t, request: fmt.Sprintf("%s %s%s %.200s", method, c.base, path, body)}
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.base+path, strings.NewReader(body))
	if err != nil {
		r.body = err.Error()
		return r
	}
	request.Header, request.Host = c.header.Clone(), c.header.Get("Host")
	transport := http.Transport{DisableKeepAlives: true, ResponseHeaderTimeout: rig.Patience}
	response, err := transport.RoundTrip(request)
	if err != nil {
		r.body = err.Error()
		return r
	}
	defer response.Body.Close()
	if data, err := io.ReadAll(response.Body); err == nil {
		r.status, r.header, r.body = response.StatusCode, response.Header, string(data)
		conform(c.t, request, body, response, data)
	}
	return r
}

// reply is an HTTP reply, or a frame of a socket.
type reply struct {
	t       *testing.T
	request string
	status  int
	header  http.Header
	body    string
}

// is ends the test unless the reply has the status.
func (r reply) is(status int) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("%s\ngot %d %.2000s\nwant %d", r.request, r.status, r.body, status)
	}
	return r
}

// has ends the test unless the body matches some JSON, in which the verbs of
// fmt may be used. The body's objects may have more fields, as readers must allow.
func (r reply) has(format string, args ...any) reply {
	r.t.Helper()
	text := fmt.Sprintf(format, args...)
	var want any
	rig.Must(r.t, json.Unmarshal([]byte(text), &want))
	if !matches(r.at(""), want) {
		r.t.Fatalf("%s\ngot  %d %.4000s\nwant %.4000s", r.request, r.status, r.body, text)
	}
	return r
}

// ok is a 200 that matches.
func (r reply) ok(format string, args ...any) reply {
	r.t.Helper()
	return r.is(200).has(format, args...)
}

// refused is an error with the status, the code and a message.
func (r reply) refused(status int, code string) reply {
	r.t.Helper()
	return r.is(status).has(`{"error":{"code":%q,"message":"*"}}`, code)
}

// matches takes "*" for any value that is there and not empty, and "-" for a field that is left out.
func matches(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		for name, value := range want {
			field, present := object[name]
			if value == "-" {
				ok = ok && !present
			} else {
				ok = ok && present && matches(field, value)
			}
		}
		return ok
	case []any:
		list, ok := got.([]any)
		for i := range want {
			ok = ok && len(list) == len(want) && matches(list[i], want[i])
		}
		return ok && len(list) == len(want)
	default:
		return got == want || (want == "*" && got != nil && got != "")
	}
}

// at returns the value at a path such as "events.0.seq", or nil.
func (r reply) at(path string) any {
	r.t.Helper()
	var value any
	if err := json.Unmarshal([]byte(r.body), &value); err != nil {
		r.t.Fatalf("%s\ngot %d %.500q, which is not JSON", r.request, r.status, r.body)
	}
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		list, _ := value.([]any)
		object, _ := value.(map[string]any)
		value = object[name]
		if i, err := strconv.Atoi(name); err == nil && i < len(list) {
			value = list[i]
		}
	}
	return value
}

func (r reply) text(path string) string {
	r.t.Helper()
	text, ok := r.at(path).(string)
	if !ok {
		r.t.Fatalf("%s\ngot %d %.2000s\nwant a string at %s", r.request, r.status, r.body, path)
	}
	return text
}

func (r reply) number(path string) int {
	r.t.Helper()
	n, ok := r.at(path).(float64)
	if !ok {
		r.t.Fatalf("%s\ngot %d %.2000s\nwant a number at %s", r.request, r.status, r.body, path)
	}
	return int(n)
}

// each returns the items of the list at a path.
func (r reply) each(path string) (items []reply) {
	r.t.Helper()
	list, ok := r.at(path).([]any)
	if !ok {
		r.t.Fatalf("%s\ngot %d %.2000s\nwant a list at %s", r.request, r.status, r.body, path)
	}
	for _, value := range list {
		data, err := json.Marshal(value)
		rig.Must(r.t, err)
		r.body = string(data)
		items = append(items, r)
	}
	return items
}
