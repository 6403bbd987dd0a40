package compress

import (
	"compress/gzip"
	"crypto/rand"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"planroom/server/route"
)

const html, json = "text/html; charset=utf-8", "application/json"

func answering(contentType string, writes ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(http.StatusConflict)
		for _, body := range writes {
			_, _ = io.WriteString(w, body)
		}
	}
}

// request takes a method and an address, and then headers as "Name: value".
func request(line string, headers ...string) *http.Request {
	method, address, _ := strings.Cut(line, " ")
	r := httptest.NewRequest(method, address, nil)
	r.Header.Set("Accept-Encoding", "br, gzip")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
	}
	return r
}

func bodyOf(t *testing.T, w *httptest.ResponseRecorder) (body string, compressed bool) {
	t.Helper()
	if w.Header().Get("Content-Encoding") != "gzip" {
		return w.Body.String(), false
	}
	reader, err := gzip.NewReader(w.Body)
	if err != nil {
		t.Fatal(err)
	}
	reader.Multistream(false) // browsers read only the first member
	data, err := io.ReadAll(reader)
	if err != nil || w.Body.Len() > 0 {
		t.Fatalf("%d bytes follow the stream, which ends with %v", w.Body.Len(), err)
	}
	return string(data), true
}

func TestWhichRepliesAreCompressed(t *testing.T) {
	for name, c := range map[string]struct {
		access           route.Access
		request          *http.Request
		contentType      string
		size             int
		compressed, vary bool
	}{
		"a page":                    {route.Page, request("GET /search?q=a", "Sec-Fetch-Site: same-origin"), html, smallest, true, true},
		"JSON":                      {route.API, request("GET /"), json, smallest, true, true},
		"public JSON":               {route.Open, request("GET /"), json, smallest, true, true},
		"a link from elsewhere":     {route.Page, request("GET /", "Sec-Fetch-Site: cross-site"), html, smallest, true, true},
		"a query from elsewhere":    {route.Page, request("GET /search?q=a", "Sec-Fetch-Site: cross-site"), html, smallest, false, true},
		"a query from a neighbour":  {route.Page, request("GET /search?q=a", "Sec-Fetch-Site: same-site"), html, smallest, false, true},
		"a short reply":             {route.API, request("GET /"), json, smallest - 1, false, true},
		"a client that declines":    {route.API, request("GET /", "Accept-Encoding: gzip;q=0"), json, smallest, false, true},
		"the reply to a form":       {route.Page, request("POST /settings/tokens"), html, smallest, false, false},
		"the page of a secret link": {route.Open, request("GET /join/secret"), html, smallest, false, false},
		"a socket":                  {route.API, request("GET /", "Upgrade: websocket"), json, smallest, false, false},
		"a static file":             {route.Open, request("GET /"), "text/css", smallest, false, false},
	} {
		w, sent := httptest.NewRecorder(), strings.Repeat("a", c.size)
		New().Wrap(c.access, answering(c.contentType, sent))(w, c.request)
		body, compressed := bodyOf(t, w)
		if vary := w.Header().Get("Vary") == "Accept-Encoding"; body != sent || w.Code != http.StatusConflict || compressed != c.compressed || vary != c.vary {
			t.Errorf("%s: status %d, %d bytes, and %v", name, w.Code, len(body), w.Header())
		}
	}
}

func TestABodyArrivesWholeHoweverItIsWritten(t *testing.T) {
	noise := make([]byte, pieceSize+1)
	_, _ = rand.Read(noise)
	text, c := strings.Repeat("Read the plan. ", pieceSize/5), New()
	for i, writes := range [][]string{nil, {text}, {string(noise)}, {text, "", "!", string(noise), text}, {"short", text}} {
		w := httptest.NewRecorder()
		c.Wrap(route.API, answering(json, writes...))(w, request("GET /"))
		if body, _ := bodyOf(t, w); body != strings.Join(writes, "") || w.Code != http.StatusConflict {
			t.Errorf("case %d: status %d, and %d bytes that differ", i, w.Code, len(body))
		}
	}
}

// stalled is a client that reads nothing until it may go on.
type stalled struct {
	*httptest.ResponseRecorder
	reached func()
	goOn    chan struct{}
}

func (s stalled) Write(body []byte) (int, error) {
	s.reached()
	<-s.goOn
	return s.ResponseRecorder.Write(body)
}

func TestAStalledClientHoldsNoCompressor(t *testing.T) {
	c, reached, goOn := &Compressor{newPool(1)}, make(chan struct{}), make(chan struct{})
	client := stalled{httptest.NewRecorder(), sync.OnceFunc(func() { close(reached) }), goOn}
	var serving sync.WaitGroup
	serving.Go(func() { c.Wrap(route.API, answering(json, strings.Repeat("a", 3*pieceSize)))(client, request("GET /")) })
	<-reached
	if len(c.pool) != 1 {
		t.Error("the compressor was not given back")
	}
	close(goOn)
	serving.Wait()
}
