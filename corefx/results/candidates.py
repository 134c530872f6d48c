"""A mention's candidate antecedents, from its resolver's links and from the final answer."""

from corefx.document.prediction import CandidateLinks, Prediction


def candidates_of(
    links: CandidateLinks, prediction: Prediction, mention: int
) -> list[tuple[int, float]]:
    """Mention numbers and probabilities, likeliest first. The antecedent is always among them.

    One that the resolver did not weigh, such as a quotation's speaker, gets the mention's
    confidence, and the others share the rest.
    """
    own = slice(*links.later.searchsorted([mention, mention + 1]))
    found = dict(zip(links.earlier[own].tolist(), links.probability[own].tolist(), strict=True))
    antecedent = int(prediction.antecedent[mention])
    if antecedent >= 0 and antecedent not in found:
        confidence = float(prediction.confidence[mention])
        found = {
            other: (1 - confidence) * share for other, share in found.items() if confidence < 1
        }
        found[antecedent] = confidence
    return sorted(found.items(), key=lambda each: (-each[1], -each[0]))
