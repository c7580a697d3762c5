/*
 * How to think about it: the words are a thesaurus, and the phrasings are a list of guesses from
 * the most particular to the least, of which the first that fits wins. So whatever would make a
 * sentence oblige nothing, such as a negation, an example or a quotation, stands above what would
 * make it oblige. A condition is noted, and the search goes on. In doubt, prefer the weaker sense:
 * a missed prerequisite can be declared, but a false one puts a wrong skill into every bundle.
 *
 * To teach it a wording, add a case to tests/golden/graph/prose.txt. Then try a synonym in `words`
 * before a new phrasing. cues.h explains the patterns.
 */
#include "compiler/passes/resolve/cues.h"

#include "formats/base/slice.h"

static const CueWords words[] = {
    /* Read as if they were not there. */
    {"filler", "the,a,an,you,your,you'll,you've,we,please,also,following,these,both,already,have,"
               "has,been,should,will,skill,skills,sub-skill,sub-skills,skill.md,important,note,"
               "if you haven't,if you have not,if not already,if not yet,when using this skill,"
               "use the read tool to,use the skill tool to,with the read tool,with the skill tool,"
               "using the read tool,using the skill tool,用 read 工具,使用 read 工具,用 skill 工具,"
               "请,請,你,您,的,了,已,已经,已經,技能,以下,下列,在,一遍,一下"},
    /* Joins the skills of a list. */
    {"and", "and,plus,as well as,and then,和,与,及,以及"},
    {"or", "or,或,或者"},
    {"self", "this,this one,this skill,this guide,this recipe,this workflow,this document,"
             "本技能,此技能,该技能,这个技能,本skill,此skill,本指南"},

    {"load",
     "read,reading,re-read,re-run,load,loading,loaded,use,using,used,run,running,ran,invoke,"
     "invoking,read and follow,read and understand,read and apply,load and read,load and follow,"
     "invoked,activate,activated,call,apply,applying,follow,followed,complete,completing,"
     "completed,finish,finished,finishing,execute,understand,study,go through,work through,"
     "familiar with,familiarity with,set up with,阅读,读,读取,加载,载入,使用,运行,执行,调用,"
     "完成,了解,掌握,跑,閱讀,讀,讀取,加載,載入,運行,執行,調用"},
    {"see", "see,consult,refer to,check,review,参考,参见,参阅,详见,查看,參考,參見,參閱,詳見"},
    {"first", "first,beforehand,up front,in advance,先,首先,事先,预先"},
    {"begin", "start with,begin with,start by,begin by"},
    {"must", "must,always,need to,have to,make sure,make sure to,be sure to,ensure,don't forget to,"
             "do not forget to,needs to,has to,必须,务必,一定要,需,须,确保,必須,務必,確保"},
    {"needs", "requires,require,needs,need,depends on,depend on,depends upon,builds on,build on,"
              "builds upon,builds on top of,built on,built on top of,relies on,rely on,assumes,"
              "assumes that,presupposes,依赖,依赖于,需要,基于,依賴,依賴於"},
    {"required", "required,mandatory,needed,essential,必需,必备,必读"},
    {"prerequisite", "prerequisite,prerequisites,prereq,prereqs,precondition,preconditions,"
                     "required skill,required skills,required sub-skill,required sub-skills,"
                     "required background,required reading,skill dependencies,before you begin,"
                     "before you start,before starting,前置,前置条件,前置技能,前置要求,前置依赖,"
                     "前提,前提条件,先决条件,依赖技能,前置條件,前提條件,先決條件"},
    {"supplies", "dependencies,dependency,requirements,依赖项"},
    {"serves", "required by,needed by,used by,called by,invoked by,prerequisite for,"
               "prerequisite of,prerequisite to,required for,required before,dependents,被依赖"},
    {"is", "is,are,be,是"},

    {"before", "before,prior to,ahead of"},
    {"after", "after,once"},
    /* Chinese puts these behind what they govern. */
    {"sooner", "前,之前,以前"},
    {"later", "后,之后,以后"},
    {"next", "next,then,afterwards,afterward,after that,finally,next step,next steps,follow-up,"
             "downstream,然后,接下来,下一步,随后,接着,再,后续,完成后"},
    {"onward", "hand off to,hands off to,hand over to,proceed to,proceed with,continue with,"
               "continue to,move on to,followed by,feeds,feeds into,transition to,交给,转到"},
    {"go", "go,jump,advance,move,continue,proceed,proceeding,moving,continuing"},
    {"made", "found,defined,created,identified,discovered,collected,generated,derived,gathered,"
             "captured,computed,chosen,selected,detected,determined,produced,built,saved,obtained,"
             "extracted,recorded,resolved,confirmed,written,established,set"},
    {"upstream", "upstream,previous step,preceded by,comes after,上一步,上游"},

    {"instead", "instead,instead of,rather than,alternatively,alternative,alternatives,"
                "alternative to,prefer,switch to,replaces,supersedes,"
                "改用,替代,代替,取代,而不是,而非"},
    {"together", "together with,alongside,at the same time as,in the same session as,同时"},
    {"pairs", "pairs with,pairs well with,pair with,works with,works well with,complements,"
              "combine with,combined with,in combination with,companion,配合,搭配,结合"},
    {"clashes", "conflicts with,incompatible with,mutually exclusive with,冲突,衝突,互斥"},
    {"verify", "verify,validate,verified,validated,验证,校验"},
    {"narrows", "specializes,specialises,extends,special case of,specialization of"},
    {"related", "related,see also,further reading,references,resources,similar,other skills,"
                "相关,相關,另见,另请参阅,延伸阅读"},

    {"not", "not,no,never,don't,doesn't,didn't,isn't,aren't,won't,cannot,can't,needn't,mustn't,"
            "shouldn't,neither,nor,none,nothing,avoid,skip,unlike,no longer,independent of,"
            "n/a,unnecessary,unneeded,pointless,"
            "不,不要,不必,不用,不需要,无,无需,无须,没有,勿,切勿,禁止,别,無,無需,無須,沒有"},
    {"wrong", "wrong,bad,incorrect,mistake,mistakes,common mistakes,anti-pattern,anti-patterns,"
              "don'ts,❌,✗,✘,反例,错误做法"},
    {"without", "without,until,unless"},
    {"example", "example,examples,e.g,eg,for instance,such as,like,suppose,imagine,sample,"
                "例如,比如,示例,举例"},
    {"if", "if,when,whenever,where,unless,in case,either,whether,should i,do i,如果,若,如需,当,时"},
    {"optional", "optional,optionally,recommended,suggested,may,might,can,could,consider,helpful,"
                 "as needed,nice to have,可选,可以,可,建议,推荐,可選,建議,推薦"},
    /* What follows tells why, so an "if" or "can" in it is no condition. */
    {"gloss", "so that,so you,to learn,because,explains,describes,covers,shows,teaches,以便,其中"},
    /* Says that a word which could be a skill's name is a program's here. */
    {"program",
     "install,installed,installation,cli,binary,package,packages,library,libraries,module,pip,npm,"
     "brew,apt,path,version,command,tool,tools,extension,server,安装"},
    /* Longer words that only contain a cue. */
    {"other", "不同,不仅,优先,先进,当前,目前,前端,后端,后台,最后,可能,可用,可视,时间,类别,区别,"
              "识别,分别,需求,不可用,无论,无缝,not only,at first,first time,how to use"},
};

static const Phrasing sentences[] = {
    {SENSE_DISMISSED, "example ** @"},
    {SENSE_DISMISSED, "\" ** @"},
    {SENSE_DISMISSED, "^ wrong ** @"},
    {SENSE_CONDITIONAL, "if|optional ** @"},
    {SENSE_CONDITIONAL, "@ ~ if|optional"},
    {SENSE_CONDITIONAL, "^ for|to * ,|: first|must? load|see @"},
    {SENSE_CONDITIONAL, "@ or"},
    {SENSE_CONDITIONAL, "or load? @"},

    /* Two negatives, and other uses of "not" that do bind. */
    {SENSE_REQUIRED, "not * without|before first? load @"},
    {SENSE_REQUIRED, "not * without @"},
    {SENSE_CONFLICTING, "not is? load self? together @"},
    {SENSE_CONFLICTING, "not and @ together load"},
    {SENSE_CONFLICTING, "^ self? is? clashes :? @"},
    {SENSE_CONFLICTING, "^ self? and @ clashes"},
    {SENSE_ALTERNATIVE, "load|see @ * instead"},
    {SENSE_ALTERNATIVE, "instead ,|:? first? load|see? @"},
    {SENSE_ALTERNATIVE, "not load? self? for * ,|: load|see @"},
    {SENSE_DISMISSED, "prerequisite|needs|supplies :|bar not , ** @"},
    {SENSE_DISMISSED, "not , * ,? load @"},
    {SENSE_DISMISSED, "wrong to load @"},
    {SENSE_DISMISSED, "@ first is? not|wrong"},
    {SENSE_DISMISSED, "not|without * @"},
    {SENSE_DISMISSED, "@ is|,|bar? not load|required|needs|prerequisite|bar|$"},

    /* The speaker comes first. */
    {SENSE_LATER, "self * before load? @"},
    {SENSE_LATER, "^ must? load before load? @"},
    {SENSE_LATER, "^ before load|:? @"},
    {SENSE_LATER, "self first ,? next|and load? @"},
    {SENSE_LATER, "@ sooner"},
    {SENSE_LATER, "@ must? is? load? after load? self"},
    {SENSE_LATER, "must load @ next $"},
    {SENSE_LATER, "self is @ prerequisite"},
    {SENSE_LATER, "@ needs self"},
    {SENSE_LATER, "serves :? @"},
    /* The order of two other skills says nothing about this one. */
    {SENSE_RELATED, "@ before load? name"},
    {SENSE_RELATED, "name before|after|needs load? @"},
    {SENSE_RELATED, "^ before load? name ** @"},

    {SENSE_LABELLED, "^ prerequisite|required|needs :|bar ** @"},
    {SENSE_LABELLED, "^ supplies :|bar load? @"},
    {SENSE_LABELLED, "^ prerequisite|required * : ** @"},
    {SENSE_REQUIRED, "prerequisite is|:|,? load? @"},
    {SENSE_REQUIRED, "@ is|,|bar? prerequisite|required"},
    {SENSE_REQUIRED, "@ is serves load? self"},
    {SENSE_REQUIRED, "@ is self prerequisite"},
    {SENSE_REQUIRED, "@ must is? load"},
    {SENSE_REQUIRED, "must that? @ is? load"},
    {SENSE_REQUIRED, "@ is load first"},
    {SENSE_REQUIRED, "@ is load before load? self"},
    {SENSE_REQUIRED, "^ self|it? needs * @"},
    {SENSE_REQUIRED, "self needs * @"},
    {SENSE_REQUIRED, "@ ,? which|that? self needs"},
    {SENSE_REQUIRED, "first must? load|see :? @"},
    {SENSE_REQUIRED, "^ first ,|: must? load|see :? @"},
    {SENSE_REQUIRED, "load * first : @"},
    {SENSE_REQUIRED, "load|see @ first"},
    {SENSE_REQUIRED, "load @ * before|prerequisite"},
    {SENSE_REQUIRED, "load @ , * , first|before"},
    {SENSE_REQUIRED, "see @ before load self"},
    {SENSE_REQUIRED, "^ begin load? @"},
    {SENSE_REQUIRED, "^ before|prerequisite * ,|:? must? load :? @"},
    {SENSE_REQUIRED, "must|needs load :? @"},
    {SENSE_REQUIRED, "load self only? after load? @"},
    {SENSE_REQUIRED, "^ self? must? is? load only? after load? @"},

    {SENSE_LATER, "after * ,|self next? load @"},
    {SENSE_EARLIER, "after load? @"},
    {SENSE_EARLIER, "^ after : @"},
    {SENSE_EARLIER, "@ later"},
    {SENSE_EARLIER, "upstream :|bar? @"},
    {SENSE_LATER, "next ,|:|bar? load|see? @"},
    {SENSE_LATER, "later ,? load @"},
    {SENSE_LATER, "onward :? @"},
    {SENSE_LATER, "load @ next"},
    {SENSE_COMPANION, "pairs|together :? @"},
    {SENSE_VALIDATOR, "verify * with|load @"},
    {SENSE_GENERAL, "^ self? is? narrows @"},
    {SENSE_RELATED, "^ related * : ** @"},
    {SENSE_INVOKED, "^|,|: load @"},
};

static const Phrasing references[] = {
    {SENSE_CONDITIONAL, "if|optional|example ** @"},
    {SENSE_CONDITIONAL, "@ ~ if|optional"},
    {SENSE_CONDITIONAL, "^ for|to ** @"},
    {SENSE_CONDITIONAL, "@ or"},
    {SENSE_CONDITIONAL, "or load? @"},

    {SENSE_REQUIRED, "not * without first? load @"},
    {SENSE_DISMISSED, "not|without * @"},
    {SENSE_ALTERNATIVE, "load|see @ instead ,|$"},
    {SENSE_VALIDATOR, "verify * with|load|against @"},
    {SENSE_VALIDATOR, "load @ to verify"},

    {SENSE_REQUIRED, "^ prerequisite|required : load|see? @"},
    {SENSE_REQUIRED, "must|needs first? load :? @"},
    {SENSE_REQUIRED, "needs @"},
    {SENSE_REQUIRED, "first ,? load|see @"},
    {SENSE_REQUIRED, "load|see @ first"},
    {SENSE_REQUIRED, "load @ * before"},
    {SENSE_REQUIRED, "@ must is? load"},
    {SENSE_REQUIRED, "^ before * , load @"},

    {SENSE_RELATED, "see * @"},
    {SENSE_RELATED, "back to @"},
    {SENSE_EARLIER, "from|after load? @"},
    {SENSE_EARLIER, "made in @"},
    {SENSE_LATER, "go * to @"},
    {SENSE_LATER, "onward|before @"},
    {SENSE_RELATED, "load @ for"},
    {SENSE_INVOKED, "^|,|next|and load :? @"},
};

static const Phrasing labels[] = {
    {SENSE_DISMISSED, "^ not|wrong :? @"},
    {SENSE_DISMISSED, "example ** @"},
    {SENSE_ALTERNATIVE, "not to? load ** @"},
    {SENSE_ALTERNATIVE, "instead * :? @"},
    {SENSE_DISMISSED, "not required|needs|prerequisite|supplies ** @"},
    {SENSE_CONDITIONAL, "optional|if ** @"},
    {SENSE_RELATED, "related ** @"},
    {SENSE_LATER, "serves ** @"},
    {SENSE_LATER, "self before load? :? @"},
    {SENSE_LATER, "needs self :? @"},
    {SENSE_REQUIRED, "prerequisite ** @"},
    {SENSE_REQUIRED, "^ self? required|needs|supplies :? @"},
    {SENSE_REQUIRED, "^ self? required|needs * : @"},
    {SENSE_REQUIRED, "^ must? load * first :? @"},
    {SENSE_REQUIRED, "first|must ,? load :? @"},
    {SENSE_REQUIRED, "before load self ** @"},
    {SENSE_REQUIRED, "^ must? load before * :? @"},
    {SENSE_LATER, "^ next|onward ** @"},
    {SENSE_EARLIER, "^ upstream ** @"},
    {SENSE_CONFLICTING, "^ clashes :? @"},
    {SENSE_COMPANION, "pairs ** @"},
};

const Cues cues = {words,           sentences,           references,           labels,
                   COUNT_OF(words), COUNT_OF(sentences), COUNT_OF(references), COUNT_OF(labels)};
