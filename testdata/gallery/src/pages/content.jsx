import { EditorContent, useEditor } from '@tiptap/react';
import StarterKit from '@tiptap/starter-kit';
import { Line, LineChart, ResponsiveContainer, Tooltip, XAxis, YAxis } from 'recharts';
import { post } from '../state.js';

const sales = [['January', 120], ['February', 310], ['March', 245]].map(([month, sold]) => ({ month, sold }));

export default function Page() {
  const editor = useEditor({
    extensions: [StarterKit], content: '<p>Tea for seventeen people</p>',
    onUpdate: () => post('note', editor.getHTML()),
  });
  return (
    <>
      <ResponsiveContainer height={240}>
        <LineChart data={sales} margin={{ top: 10, right: 30 }}>
          <XAxis dataKey="month" /><YAxis /><Tooltip /><Line dataKey="sold" />
        </LineChart>
      </ResponsiveContainer>
      <button onClick={() => editor.chain().focus().toggleBold().run()}>Bold</button>
      <EditorContent editor={editor} />
    </>
  );
}
