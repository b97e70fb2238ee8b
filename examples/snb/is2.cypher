// A person's ten newest messages, each with the post that began its thread.
MATCH (:Person {id: $personId})<-[:HAS_CREATOR]-(message:Message)
WITH message ORDER BY message.creationDate DESC, message.id LIMIT 10
MATCH (message)-[:REPLY_OF*0..]->(root:Post)-[:HAS_CREATOR]->(author:Person)
RETURN message.id AS messageId, coalesce(message.content, message.imageFile) AS messageContent,
       message.creationDate AS messageCreationDate, root.id AS postId, author.id AS personId,
       author.firstName AS personFirstName, author.lastName AS personLastName
ORDER BY messageCreationDate DESC, messageId
