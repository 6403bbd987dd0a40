// Package compress sends pages and JSON as gzip.
//
// A compressor takes about a megabyte, so no reply holds one while it waits for
// its client. That rules out the usual middleware, which keeps one for each open reply.
package compress

import (
	"cmp"
	"net/http"
	"runtime"
	"strings"

	"planroom/server/route"
	"planroom/static"
)

// smallest is the size from which a reply is compressed. Less fits in one packet anyway.
const smallest = 1024

// Compressor is one replica's compressors. It is safe for concurrent use.
type Compressor struct{ pool pool }

// New returns a compressor that works on as many replies at a time as there are cores.
func New() *Compressor { return &Compressor{newPool(runtime.GOMAXPROCS(0))} }

// Wrap compresses what next answers to a GET. The replies to other methods are where new
// tokens and links are shown, and a compressed length would tell of them (BREACH).
func (c *Compressor) Wrap(access route.Access, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet || r.Header.Get("Upgrade") != "" {
			next(w, r)
			return
		}
		reply := &writer{ResponseWriter: w, pool: c.pool, open: access == route.Open, allowed: static.AcceptsGzip(r) && !probing(r)}
		next(reply, r)
		reply.finish()
	}
}

// probing reports whether another site chose the query. A page may repeat that
// beside private text, which the site could then guess from compressed lengths.
func probing(r *http.Request) bool {
	site := r.Header.Get("Sec-Fetch-Site")
	return r.URL.RawQuery != "" && (site == "cross-site" || site == "same-site")
}

// writer holds back a reply's status until the first write, whose size decides
// whether to compress. Handlers write a large body in one piece.
type writer struct {
	http.ResponseWriter
	pool pool
	// open means that the route needs no credential, and allowed that the request may get gzip.
	open, allowed bool

	status int
	begun  bool
	stream *stream // nil unless the reply is compressed
}

// Unwrap lets a handler set the connection's deadlines.
func (w *writer) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *writer) WriteHeader(status int) { w.status = cmp.Or(w.status, status) }

func (w *writer) Write(body []byte) (int, error) {
	if !w.begun {
		w.begin(len(body))
	}
	if w.stream == nil {
		return w.ResponseWriter.Write(body)
	}
	return w.stream.Write(body)
}

func (w *writer) begin(size int) {
	w.begun = true
	if h := w.Header(); w.compressible(h.Get("Content-Type")) {
		h.Add("Vary", "Accept-Encoding")
		if w.allowed && size >= smallest {
			h.Set("Content-Encoding", "gzip")
			h.Del("Content-Length")
			w.stream = newStream(w.ResponseWriter, w.pool)
		}
	}
	w.ResponseWriter.WriteHeader(cmp.Or(w.status, http.StatusOK))
}

// compressible leaves out the types of the static files, which are compressed ahead of time.
func (w *writer) compressible(contentType string) bool {
	switch kind, _, _ := strings.Cut(contentType, ";"); kind {
	case "text/html":
		return !w.open // the pages for signing in and joining hold the secret of their link
	case "application/json", "application/yaml", "text/plain", "text/markdown":
		return true
	}
	return false
}

func (w *writer) finish() {
	if !w.begun {
		w.begin(0)
	}
	if w.stream != nil {
		_ = w.stream.Close() // the client has gone
	}
}
