package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"time"
)

// mostGrowth is how many times as long a request may take on a hundred times the data.
const mostGrowth = 2

// A timing makes one request, and returns how long it took.
type timing func() (time.Duration, error)

// compareSizes times a request on a small and on a large subject. Within each
// round the two take turns, as often as repeats says.
func compareSizes(r *run, measure string, repeats int, small, large timing) (line, error) {
	rounds, err := interleave(r, func(*run) (medians [2]time.Duration, err error) {
		var times [2][]time.Duration
		for turn := range 2 * repeats {
			side := (turn + turn/2) % 2 // small, large, large, small, …
			took, err := []timing{small, large}[side]()
			if err != nil {
				return medians, fmt.Errorf("%s: %w", measure, err)
			}
			times[side] = append(times[side], took)
		}
		return [2]time.Duration{median(times[0]), median(times[1])}, nil
	})
	if err != nil {
		return line{}, err
	}
	before := medianOf(rounds[0], func(m [2]time.Duration) time.Duration { return m[0] })
	after := medianOf(rounds[0], func(m [2]time.Duration) time.Duration { return m[1] })
	return ratioLine(measure, mostGrowth, after, before, millis), nil
}

// timeGet times a GET whose answer must hold want, so that an error or an empty page cannot pass for speed.
func (s *server) timeGet(token, path, want string) (time.Duration, error) {
	began := time.Now()
	body, _, err := s.get(path, http.Header{"Authorization": {"Bearer " + token}})
	took := time.Since(began)
	if err == nil && !bytes.Contains(body, []byte(want)) {
		err = fmt.Errorf("GET %s: the answer lacks %q", path, want)
	}
	return took, err
}

// get reads any path of the server. The body is decompressed unless the header has Accept-Encoding.
func (s *server) get(path string, header http.Header) ([]byte, http.Header, error) {
	request, err := http.NewRequest(http.MethodGet, s.url+path, nil)
	if err != nil {
		return nil, nil, err
	}
	request.Header = header
	response, err := (&http.Client{Timeout: patience}).Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, nil, fmt.Errorf("GET %s: %s", path, response.Status)
	}
	body, err := io.ReadAll(response.Body)
	return body, response.Header, err
}
