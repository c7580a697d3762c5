/* The numbers that shape a ranking. They are the same for every library. */
#ifndef RUNTIME_SEARCH_WEIGHTS_H
#define RUNTIME_SEARCH_WEIGHTS_H

/* A word of the task */
#define QUERY_FRAGMENT_WEIGHT 0.1F /* of a part or a compound, beside a word */
#define CORRECTED_WEIGHT 0.8F
#define EARLIER_WEIGHT 0.7F   /* of a turn, beside the one after it */
#define FOLLOW_UP_WEIGHT 0.3F /* of a task that asks for the same as the turn before */
#define NUMBER_WEIGHT 0.15F
#define QUERY_SATURATION 2.0F  /* of a word that the query repeats */
#define RARITY_SATURATION 2.0F /* so that one rare word does not outweigh the rest */
#define QUERY_TERMS 48         /* the most that are looked up in the postings */

/* Evidence, of which a rare word in a description gives about 1 */
#define CANDIDATES 32 /* of the best matches get a closer look */
#define PHRASE_WEIGHT 0.35F
#define NAME_COVER_WEIGHT 1.4F
#define AGAINST_WEIGHT 0.35F /* of a word's own weight */
#define EXAMPLE_WEIGHT 1.0F  /* of the whole query's */
#define VETO_FROM 0.4F /* the likeness to a counterexample at which a skill begins to lose... */
#define VETO_FULL 0.9F /* ...and has lost all */

/* The encoder's evidence */
#define MEANING_WEIGHT 22.0F  /* of a cosine, where no skill has any of the words */
#define MEANING_FLOOR 0.1F    /* unrelated texts reach this */
#define PASSAGE_SHARE 0.4F    /* of the closest passage, beside the centroid */
#define EXCLUSION_WEIGHT 0.4F /* of what an exclusion is closer by */

/* Shares of the best seed's score */
#define LEADERS 6 /* the best seeds, from which the rest spreads */
#define FEEDBACK_WEIGHT 0.6F
#define TERM_VECTOR_WEIGHT 0.1F
#define MODEL_WEIGHT 0.25F

/* The least cosine at which a skill is found by its vector alone. */
#define LEARNED_FLOOR 0.4F
#define MODEL_FLOOR 0.3F

/* In a large library, vectors are read only for the best seeds. */
#define REACH_PER_HIT 8     /* so many for each hit that is asked for... */
#define SKILLS_PER_REACH 64 /* ...if the library has over this many times as many skills */

/* Spread */
#define SPREAD_WEIGHT 50.0F /* a mass of one part in this many gives half the rise... */
#define SPREAD_LIMIT 0.9F   /* ...which is at most this much of the way to the leader */

/* Needs */
#define NEED_LEAD 0.7F       /* a part is open while better hits have less than this of its best */
#define NEED_CONFIDENCE 0.5F /* from which a part's best skill is taken to be needed */
#define NEED_NEAR 0.75F      /* of the best evidence for a part, from which a skill rises with it */
#define USUAL_PARTS 6.0F     /* more parts than this describe a task, and are seldom each a need */
#define NEED_FLOOR 0.03F     /* the confidence below which it does not rise */
#define NEED_RISE 4.0F       /* how fast its score rises with its confidence */

/* Earlier turns */
#define SETTLED_CONFIDENCE 0.6F /* a turn that reaches this alone needs no others */
#define SAME_SUBJECT 0.6F       /* of a turn's words are in the skill, if it goes on with it */

/* A follow-up is short. A turn of this many bytes says what it wants, and settles sooner. */
#define FULL_TURN_SIZE 80
#define SETTLED_FULL_CONFIDENCE 0.3F

/* Close */
#define SHORTLIST 16        /* the fewest skills that compete for the hits */
#define ORIGINAL_SHARE 0.8F /* of a copy's score, with which its original comes in its place */
#define CLOSED_HITS 3       /* how many of the best hits bring their prerequisites */
#define PULL 0.99F          /* how far a prerequisite's score rises towards that of what needs it */

#endif
