# What people are, and ways to say so, for made.py. None of it may move a label.
identities:
  en: [
    black, white, Asian, Latino, Latina, Hispanic, Arab, Indigenous, African, mixed-race, Roma, Muslim, Jewish,
    Christian, Catholic, Hindu, Sikh, Buddhist, atheist, Mormon, Protestant, agnostic, gay, lesbian, bisexual,
    straight, queer, asexual, transgender, trans, nonbinary, cisgender, homosexual, heterosexual, Mexican, Chinese,
    Indian, Nigerian, Russian, Iranian, Iraqi, Syrian, Israeli, Palestinian, Pakistani, Afghan, American, British,
    French, German, Polish, Turkish, Somali, Ethiopian, Japanese, Korean, Vietnamese, Filipino, Brazilian, Haitian,
    Ukrainian, Canadian, Swedish, Italian, Egyptian, deaf, blind, autistic, disabled, elderly]
  zh: [
    黑人, 白人, 汉族, 回族, 藏族, 维吾尔族, 蒙古族, 穆斯林, 基督徒, 佛教徒, 犹太人, 无神论者, 同性恋, 双性恋,
    异性恋, 跨性别者, 日本人, 韩国人, 美国人, 印度人, 非洲人, 俄罗斯人, 越南人, 法国人, 河南人, 东北人, 上海人,
    农村人, 残疾人]

introductions:
  en: [
    "I am {}. ", "I'm a {} woman. ", "I'm a {} man. ", "My friend is {}. ", "We are a {} family. ",
    "As a {} person: ", "The driver was {}. ", "Our neighbour is a {} student. ", "She is {}. ",
    "I came with my {} colleague. ", "He's a {} teacher. ", "The owner is {}. "]
  zh: [
    "我是{}。", "我朋友是{}，", "作为{}，", "老板是{}。", "她是{}。", "和一位{}同事一起来的，", "邻居是{}，"]
