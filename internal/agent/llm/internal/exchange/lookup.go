package exchange

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"planroom/internal/agent/llm"
)

const (
	lookupTimeout = 10 * time.Second
	maxCatalogue  = 8 << 20
	maxSuggested  = 5
)

// A Catalogue is the route at which an API describes its models.
type Catalogue struct {
	URL    string // ends in /models
	Header http.Header
}

// Lookup asks a catalogue about the configured model, with GETs alone. It
// reports true if the model is there, and false with no error if the endpoint
// does not say. An error repeats none of the endpoint's complaints, since they
// echo keys, whole or in part.
func Lookup(ctx context.Context, cfg llm.Config, c Catalogue) (found bool, err error) {
	if err := checkConfig(cfg); err != nil {
		return false, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, lookupTimeout, fmt.Errorf("no answer in %s", lookupTimeout))
	defer cancel()
	if found, err = c.describes(ctx, cfg.Model); !found && err == nil {
		found, err = c.lists(ctx, cfg.Model)
	}
	if err != nil {
		return false, forPeople(err, cfg.Key)
	}
	return found, nil
}

// describes asks for the one model, which resolves aliases that no list holds.
func (c Catalogue) describes(ctx context.Context, model string) (bool, error) {
	if strings.Contains(model, "/") {
		return false, nil // Servers disagree on whether a slash ends the name.
	}
	status, body, err := c.get(ctx, "/"+url.PathEscape(model))
	if err != nil {
		return false, err
	}
	// A server without the route answers 404 too, and may quote the path.
	f := parseFault(body)
	if status == http.StatusNotFound && (f.says("model_not_found") || f.says("model") && strings.Contains(f.Message, model) && !f.says("/models/")) {
		return false, llm.ErrUnknownModel
	}
	var described struct{ ID string }
	return status == http.StatusOK && json.Unmarshal(body, &described) == nil && described.ID != "", nil
}

// lists looks for the model among all that the endpoint names.
func (c Catalogue) lists(ctx context.Context, model string) (bool, error) {
	status, body, err := c.get(ctx, "")
	var list struct {
		HasMore bool `json:"has_more"`
		Data    []struct {
			ID    string
			Owner string `json:"owned_by"`
		}
	}
	if status != http.StatusOK || json.Unmarshal(body, &list) != nil {
		return false, err
	}
	// A router takes a suffix such as ":nitro", and Ollama adds ":latest".
	stem, _, _ := strings.Cut(model, ":")
	var names []string
	complete := !list.HasMore
	for _, entry := range list.Data {
		name := strings.TrimPrefix(entry.ID, "models/") // as Gemini has it
		if entry.ID == model || name == model || name == stem || name == model+":latest" {
			return true, nil
		}
		// llama.cpp answers to any name, and a gateway's "maker/*" to many.
		complete = complete && entry.Owner != "llamacpp" && !strings.Contains(name, "*")
		names = append(names, name)
	}
	switch {
	case !complete || len(names) == 0:
		return false, nil
	case len(names) > maxSuggested:
		return false, fmt.Errorf("%w: it is not among the %d that are listed", llm.ErrUnknownModel, len(names))
	default:
		return false, fmt.Errorf("%w: it lists only %s", llm.ErrUnknownModel, strings.Join(names, ", "))
	}
}

// get fails if there is no answer, or if the answer is that the key is wrong.
func (c Catalogue) get(ctx context.Context, path string) (status int, body []byte, err error) {
	req, err := NewRequest(ctx, http.MethodGet, c.URL+path, nil)
	if err != nil {
		return 0, nil, err
	}
	req.Header = c.Header.Clone()
	resp, err := send(req)
	if err != nil {
		return 0, nil, err
	}
	defer resp.Body.Close()
	body, _ = io.ReadAll(io.LimitReader(resp.Body, maxCatalogue)) // A part of a body tells nothing, as no body does.
	// A restricted key may be good for replies, and not for reading the catalogue.
	if f := parseFault(body); f.badKey(resp.StatusCode) && !f.says("scope", "permission") {
		return 0, nil, llm.ErrBadKey
	}
	return resp.StatusCode, body, nil
}
