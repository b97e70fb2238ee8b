// The direct replies to a message, and whether their authors know its author.
MATCH (original:Person)<-[:HAS_CREATOR]-(:Message {id: $messageId})<-[:REPLY_OF]-(reply:Comment),
      (reply)-[:HAS_CREATOR]->(author:Person)
RETURN reply.id AS commentId, reply.content AS commentContent,
       reply.creationDate AS commentCreationDate, author.id AS replyAuthorId,
       author.firstName AS replyAuthorFirstName, author.lastName AS replyAuthorLastName,
       author <> original AND EXISTS { MATCH (author)-[:KNOWS]-(original) }
         AS replyAuthorKnowsOriginalMessageAuthor
ORDER BY commentCreationDate DESC, replyAuthorId
