package export

import (
	"errors"
	"fmt"
	"iter"

	"github.com/nqueens/nqueens/internal/model"
)

// mostDisputedAnswers keeps a header well within the longest line that is read.
const mostDisputedAnswers = 400

// disputeEntry is a task that has answers, but no accepted one.
type disputeEntry struct {
	Task    *int64       `json:"task"`
	Answers []claimEntry `json:"answers"`
}

func disputeEntries(disputes [][]model.Answer) (entries []disputeEntry) {
	room := mostDisputedAnswers
	for _, answers := range disputes {
		if room -= len(answers); room < 0 {
			break
		}
		entry := disputeEntry{Task: &answers[0].Task}
		for _, answer := range answers {
			entry.Answers = append(entry.Answers, claimOf(answer).entry())
		}
		entries = append(entries, entry)
	}
	return entries
}

func (l *Ledger) readDispute(entry disputeEntry) error {
	if entry.Task == nil || len(entry.Answers) == 0 {
		return errors.New(`each of "open_disputes" needs "task" and "answers"`)
	}
	if err := l.checkTask(*entry.Task); err != nil {
		return err
	}
	var answers []model.Answer
	for _, side := range entry.Answers {
		if side.Count == nil {
			return fmt.Errorf(`task %d: each answer in "open_disputes" needs a "count"`, *entry.Task)
		}
		claim, err := l.readClaim(*entry.Task, *side.Count, side.Witness, side.Checksum)
		if err != nil {
			return err
		}
		// It has been contradicted, even if its rival has gone.
		answers = append(answers, Subtotal{Task: *entry.Task, Claim: claim, RecountDue: true}.answers()...)
	}
	l.disputes = append(l.disputes, answers)
	return nil
}

// AnswersAndDisputes is Answers, followed by the answers of each dispute that was open.
func (l *Ledger) AnswersAndDisputes() iter.Seq[[]model.Answer] {
	return func(yield func([]model.Answer) bool) {
		for answers := range l.Answers() {
			if !yield(answers) {
				return
			}
		}
		for _, answers := range l.disputes {
			if !yield(answers) {
				return
			}
		}
	}
}
