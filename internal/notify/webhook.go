package notify

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// minSigningKey is the fewest bytes that Standard Webhooks allows.
const minSigningKey = 24

// Webhook is where the team hears, of what, and in what format.
type Webhook struct {
	url    string
	format format
	events []Event
}

// format returns a request's body, and sets its headers.
type format func(p post, header http.Header) ([]byte, error)

// post is what a webhook says.
type post struct {
	notice
	// id is the same at every attempt.
	id   string
	link string
}

// NewWebhook checks the values of the --webhook flags. Its errors quote none of them.
func NewWebhook(address, formatName, secret string) (*Webhook, error) {
	address, secret = strings.TrimSpace(address), strings.TrimSpace(secret)
	u, err := url.Parse(address)
	if err != nil || !isWeb(u) {
		return nil, errors.New("--webhook-url must be an http or https URL")
	}
	hook := &Webhook{url: address, events: usualEvents()}
	switch strings.ToLower(strings.TrimSpace(formatName)) {
	case "slack":
		if secret != "" {
			return nil, errors.New("--webhook-secret has no use with slack, whose URL is the secret")
		}
		hook.format = slack
	case "ntfy":
		if strings.Trim(u.Path, "/") == "" {
			return nil, errors.New("--webhook-url must name an ntfy topic, as in https://ntfy.sh/TOPIC")
		}
		if strings.ContainsFunc(secret, func(r rune) bool { return r <= ' ' || r > '~' }) {
			return nil, errors.New("--webhook-secret must be an ntfy access token, which has no spaces or special characters")
		}
		hook.format = ntfy(secret)
	case "json":
		key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
		if err != nil || len(key) < minSigningKey {
			return nil, errors.New("--webhook-secret must be 24 bytes or more, in base64; make one with `openssl rand -base64 32`")
		}
		hook.format = signed(key)
	default:
		return nil, errors.New("--webhook-format must be slack, ntfy or json")
	}
	return hook, nil
}

func (n *Notifier) callWebhook(ctx context.Context, j job, about notice) error {
	if _, told, err := n.failureBehind(ctx, about); err != nil || told && n.cfg.Webhook.hears(EventFailed) {
		return err
	}
	link := strings.TrimSuffix(n.cfg.PublicURL.String(), "/") + about.path
	header := http.Header{"User-Agent": {"Planroom"}, "Content-Type": {"application/json"}}
	body, err := n.cfg.Webhook.format(post{about, "msg_" + j.id(), link}, header)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, n.cfg.Webhook.url, bytes.NewReader(body))
	if err != nil {
		return errors.New("the request could not be made") // err would quote the URL
	}
	request.Header = header
	response, err := n.client.Do(request)
	return n.judge(laneWebhook, response, err)
}

// title is one line, without the characters that could disguise it.
func (p post) title() string {
	plain := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, p.state.Title)
	return cmp.Or(strings.Join(strings.Fields(plain), " "), "Untitled session")
}

type object = map[string]any

// slack puts the title only in a plain_text object, where no mention or link is parsed.
func slack(p post, _ http.Header) ([]byte, error) {
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
	return json.Marshal(object{
		"text": p.headline, "unfurl_links": false, "unfurl_media": false,
		"blocks": []object{
			{"type": "section", "text": object{"type": "mrkdwn", "verbatim": true, "text": fmt.Sprintf("*<%s|%s>*", escape(p.link), p.headline)}},
			{"type": "section", "text": object{"type": "plain_text", "emoji": false, "text": escape(p.title())}},
		},
	})
}

// ntfy puts the title only in the body, since headers can make ntfy act.
func ntfy(token string) format {
	return func(p post, header http.Header) ([]byte, error) {
		header.Set("Content-Type", "text/plain; charset=utf-8")
		header.Set("Title", p.headline)
		header.Set("Click", p.link)
		if token != "" {
			header.Set("Authorization", "Bearer "+token)
		}
		return []byte(p.title()), nil
	}
}

// signed follows Standard Webhooks, for which receivers have libraries.
//
// The header webhook-signature is "v1," and the base64 HMAC-SHA256 of ID.TIMESTAMP.BODY under the
// decoded secret. The first two parts are the headers webhook-id and webhook-timestamp. The
// timestamp in the body is not that of the attempt, but of the event that it tells of.
func signed(key []byte) format {
	return func(p post, header http.Header) ([]byte, error) {
		data := object{"session_id": p.state.ID, "title": p.title(), "url": p.link}
		maps.Copy(data, p.data)
		body, err := json.Marshal(object{"type": p.kind, "timestamp": p.At, "data": data})
		if err != nil {
			return nil, err
		}
		signer, err := standardwebhooks.NewWebhookRaw(key)
		if err != nil {
			return nil, err
		}
		now := time.Now()
		signature, err := signer.Sign(p.id, now, body)
		header.Set(standardwebhooks.HeaderWebhookID, p.id)
		header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
		header.Set(standardwebhooks.HeaderWebhookSignature, signature)
		return body, err
	}
}
