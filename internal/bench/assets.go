package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"path"
	"regexp"
	"strings"
)

const mostAssetBytes = 60_000

// assets adds up the CSS and JavaScript of a session's page, with a plan in review, as the server sends them.
func assets(r *run) ([]line, error) {
	var id string
	site, err := r.newSite(onBolt, func(s *seeder) (err error) {
		if id, err = s.longSession(100); err == nil {
			_, err = s.sessions.Do(s.ctx, s.agent, id, submitPlan("in-review"))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	s, err := r.serve(anyCores, site.flags...)
	if err != nil {
		return nil, err
	}
	page, _, err := s.get("/sessions/"+id, http.Header{"Authorization": {"Bearer " + site.person}})
	if err != nil {
		return nil, err
	}
	load := pageLoad{server: s, seen: map[string]bool{}}
	for _, match := range regexp.MustCompile(`(?:href|src)="([^"]+\.(?:css|js))"`).FindAllSubmatch(page, -1) {
		if err := load.fetch(string(match[1])); err != nil {
			return nil, err
		}
	}
	return []line{{
		measure: "the session page's CSS and JavaScript, compressed",
		target:  "at most 60 KB, cached by content hash",
		figure:  fmt.Sprintf("%.1f KB in %d files, %d of them cached by hash", float64(load.bytes)/1000, len(load.seen), load.kept),
		verdict: judge(load.bytes > 0 && load.bytes <= mostAssetBytes && load.kept == len(load.seen)),
	}}, nil
}

// A pageLoad is what a browser with an empty cache fetches.
type pageLoad struct {
	server *server
	seen   map[string]bool
	bytes  int
	// kept counts the files that have a hash in their address, and never need fetching again.
	kept int
}

// fetch counts a file, and the modules that it imports.
func (l *pageLoad) fetch(file string) error {
	if l.seen[file] {
		return nil
	}
	body, header, err := l.server.get(file, http.Header{"Accept-Encoding": {"gzip"}})
	if err != nil {
		return err
	}
	l.seen[file], l.bytes = true, l.bytes+len(body)
	if regexp.MustCompile(`/[0-9a-f]{12,}/`).MatchString(file) && strings.Contains(header.Get("Cache-Control"), "immutable") {
		l.kept++
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(body))
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	text, err := io.ReadAll(unzipped)
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	for _, match := range regexp.MustCompile(`(?:from |import |import\()"(\..+?)"`).FindAllSubmatch(text, -1) {
		if err := l.fetch(path.Join(path.Dir(file), string(match[1]))); err != nil {
			return err
		}
	}
	return nil
}
