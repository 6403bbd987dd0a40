package redis

import (
	"bytes"
	"context"
	"crypto/rand"
	"sync"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"planroom/internal/store"
	"planroom/internal/store/internal/field"
)

const (
	// silence ends a subscription. Each replica hears its own wants at every pulse, so
	// one that hears nothing has a dead link, or is listening to a former master.
	silence = 3 * pulse
	// resubscribeWait is the pause before each try to subscribe again.
	resubscribeWait = 200 * time.Millisecond
	// farewellTimeout bounds the sending of the last batches.
	farewellTimeout = 500 * time.Millisecond
)

// bus implements [store.Bus]. It delivers within the process at once, and sends each
// other replica, in batches, only the topics that it wants. So a replica's work follows
// the sessions that it serves, and one that is alone sends Redis no messages at all.
//
// Wants travel on one channel that all hear, and batches on a channel for each replica.
// A channel for each topic would cost Redis and the sender a command for each message.
type bus struct {
	client  pubSub
	channel string // the start of the names of them all
	replica string // this one's id
	// Every subscriber is on local under its topic, and on losses under that topic's
	// digest and under the empty topic.
	local, losses store.LocalBus

	wake  chan struct{}
	mu    sync.Mutex
	wants wants
	peers peers
}

// pubSub is what the bus needs of a client.
type pubSub interface {
	Process(ctx context.Context, command goredis.Cmder) error
	Subscribe(ctx context.Context, channels ...string) *goredis.PubSub
}

func newBus(client pubSub, channel string) *bus {
	return &bus{client: client, channel: channel, replica: rand.Text(), wake: make(chan struct{}, 1), wants: newWants(), peers: newPeers()}
}

func (b *bus) wantsChannel() string          { return b.channel + ":wants" }
func (b *bus) batchChannel(id string) string { return b.channel + ":to:" + id }

// Subscribe implements [store.Bus]. Other replicas hear of it a moment later, and then
// report a loss if they have lately published on the topic.
func (b *bus) Subscribe(topic string, receive func([]byte)) (stop func()) {
	d := digestOf(topic)
	stops := []func(){b.local.Subscribe(topic, receive), b.losses.Subscribe(string(d[:]), receive), b.losses.Subscribe("", receive)}
	b.change(func() bool { return b.wants.add(d) && len(b.peers.byID) > 0 })
	return sync.OnceFunc(func() {
		for _, stop := range stops {
			stop()
		}
		b.mu.Lock()
		defer b.mu.Unlock()
		b.wants.remove(d)
	})
}

// Publish implements [store.Bus].
func (b *bus) Publish(topic string, message []byte) {
	b.change(func() bool { return b.peers.queue(topic, message) })
	b.local.Publish(topic, message)
}

// change calls f under the lock, and wakes the sender if f reports something to send.
func (b *bus) change(f func() (due bool)) {
	b.mu.Lock()
	due := f()
	b.mu.Unlock()
	if due {
		select {
		case b.wake <- struct{}{}:
		default:
		}
	}
}

// send publishes what is due until ctx ends, and once more then.
func (b *bus) send(ctx context.Context) {
	for tick := time.Tick(pulse); ctx.Err() == nil; {
		timeout := callTimeout
		select {
		case <-b.wake:
		case <-tick:
			b.mu.Lock()
			b.wants.retell(allWants)
			b.peers.age()
			b.mu.Unlock()
		case <-ctx.Done():
			timeout = farewellTimeout
		}
		began := time.Now()
		sent := b.flush(context.WithoutCancel(ctx), timeout)
		linger(began, sent)
	}
	if len(b.wake) > 0 {
		b.flush(context.WithoutCancel(ctx), farewellTimeout)
	}
}

// flush sends this replica's wants and each peer's batch, and returns the number of messages in those.
func (b *bus) flush(ctx context.Context, timeout time.Duration) (count int) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	b.mu.Lock()
	kind, digests := b.wants.take()
	batches := b.peers.take()
	b.mu.Unlock()

	if kind != "" {
		// If this is lost, the next pulse makes it good.
		_ = b.publish(ctx, b.wantsChannel(), append(field.Append(field.Append(nil, b.replica), string(kind)), digests...))
	}
	for _, batch := range batches {
		count += batch.count
		if b.publish(ctx, b.batchChannel(batch.to.id), batch.data) != nil {
			b.mu.Lock()
			batch.to.lost = true
			b.mu.Unlock()
		}
	}
	return count
}

func (b *bus) publish(ctx context.Context, channel string, data []byte) error {
	return b.client.Process(ctx, once{goredis.NewIntCmd(ctx, "publish", channel, data)})
}

// once is a command that the client does not send again. A piece of an agent's
// message may be lost, but must not be shown twice.
type once struct{ *goredis.IntCmd }

// NoRetry implements [goredis.Cmder].
func (once) NoRetry() bool { return true }

// subscribe returns once Redis has confirmed the subscription. What other replicas
// said before that was not heard, so they are all asked afresh.
func (b *bus) subscribe(ctx context.Context) (subscription *goredis.PubSub, err error) {
	err = attempt(ctx, func(ctx context.Context) error {
		// Redis confirms both channels before it sends a message, so the first confirmation will do.
		subscription = b.client.Subscribe(ctx, b.wantsChannel(), b.batchChannel(b.replica))
		_, err := subscription.Receive(ctx)
		if err != nil {
			_ = subscription.Close() // err says what is wrong
		}
		return err
	})
	if err == nil {
		b.change(func() bool {
			clear(b.peers.byID)
			b.wants.retell(firstWants)
			return true
		})
	}
	return subscription, err
}

// listen delivers other replicas' messages until ctx ends.
func (b *bus) listen(ctx context.Context, subscription *goredis.PubSub) {
	for {
		b.receive(ctx, subscription)
		for subscribed := false; !subscribed; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(resubscribeWait):
			}
			var err error
			subscription, err = b.subscribe(ctx)
			subscribed = err == nil
		}
		b.losses.Publish("", nil)
	}
}

// receive uses a subscription until its first failure, and closes it. Left to
// itself, the client would reconnect without a word of what was missed.
func (b *bus) receive(ctx context.Context, subscription *goredis.PubSub) {
	end := func() { _ = subscription.Close() }
	defer end()
	defer context.AfterFunc(ctx, end)()
	for wantsChannel := b.wantsChannel(); ; {
		received, err := subscription.ReceiveTimeout(ctx, silence)
		if err != nil {
			return
		}
		if message, ok := received.(*goredis.Message); ok && message.Channel == wantsChannel {
			b.hearWants([]byte(message.Payload))
		} else if ok {
			b.deliver([]byte(message.Payload))
		}
	}
}

// hearWants reads the sender's id and the kind of its wants, each as a field, and then their digests.
func (b *bus) hearWants(message []byte) {
	id, kind, digests, ok := field.CutPair(message)
	if !ok || string(id) == b.replica {
		return
	}
	b.change(func() bool {
		stranger, due := b.peers.hear(string(id), wantsKind(kind), digests)
		if stranger || wantsKind(kind) == firstWants {
			b.wants.retell(allWants)
			return true
		}
		return due
	})
}

// deliver reads what [peer.take] wrote.
func (b *bus) deliver(batch []byte) {
	loss, missed, rest, ok := field.CutPair(batch)
	for d := range eachDigest(missed) {
		b.losses.Publish(string(d[:]), nil)
	}
	for ok && len(rest) > 0 {
		var topic, message []byte
		if topic, message, rest, ok = field.CutPair(rest); ok {
			b.local.Publish(string(topic), bytes.Clone(message))
		}
	}
	if !ok || len(loss) > 0 {
		b.losses.Publish("", nil)
	}
}
